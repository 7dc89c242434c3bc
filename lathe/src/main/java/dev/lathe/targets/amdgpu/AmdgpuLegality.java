package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.mir.Operation.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.simt.PrivateAtomics;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import java.util.ArrayList;
import java.util.List;

/**
 * The types and operations that AMDGPU selects. A boolean is a mask with a bit for each lane. Vectors are there for
 * wide accesses: their lanes are words of a tuple, and their arithmetic goes lane by lane.
 */
final class AmdgpuLegality {
    private static final List<MachineType> INTEGERS = List.of(I32, I64);
    private static final List<MachineType> WIDE_FLOATS = List.of(F32, F64);
    private static final List<MachineType> FLOATS = List.of(F16, F32, F64);
    private static final MachineType FLOAT_PAIR = F32.withLanes(2);
    private static final List<MachineType> VECTORS = List.of(
            I32.withLanes(2), FLOAT_PAIR, I32.withLanes(4), F32.withLanes(4), I64.withLanes(2), F64.withLanes(2));

    private AmdgpuLegality() {}

    static Legality of(AmdgpuTarget target, boolean hasPackedFloats) {
        List<MachineType> types = new ArrayList<>(List.of(I1, I32, I64, F16, F32, F64));
        types.addAll(VECTORS);
        Legality.Table table = new Legality.Table(I64, types);
        listIntegers(table, new IntegerLowering(target));
        listFloats(table, new FloatLowering(target));
        listMemory(table);
        table.legal(BUILD_VECTOR, SPLAT, EXTRACT_LANE).at(VECTORS);
        for (MachineType first : types) {
            for (MachineType second : types) {
                if (first != second && first.bits() == second.bits()) {
                    table.legal(BITCAST).between(first, second);
                }
            }
        }
        table.legal(BITCAST).between(F16, I32).between(I32, F16);
        if (hasPackedFloats) {
            table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FUSED_MULTIPLY_ADD, FLOAT_NEGATE)
                    .at(List.of(FLOAT_PAIR));
        }
        return table.finish();
    }

    private static void listIntegers(Legality.Table table, CustomLowering lowering) {
        table.legal(AND, OR, XOR, SELECT).at(List.of(I1, I32, I64));
        table.legal(ADD, SUBTRACT, MULTIPLY, COMPARE).at(INTEGERS);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT).at(INTEGERS);
        table.legal(SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH, ABSOLUTE).at(List.of(I32));
        table.legal(SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MINIMUM, UNSIGNED_MAXIMUM)
                .at(List.of(I32));
        table.legal(COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS, COUNT_ONES, BIT_REVERSE, BYTE_SWAP)
                .at(List.of(I32));
        table.legal(ROTATE_RIGHT, FUNNEL_SHIFT_RIGHT).at(List.of(I32));
        table.custom(lowering, COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS, COUNT_ONES, BIT_REVERSE, BYTE_SWAP)
                .at(List.of(I64));
        table.custom(lowering, UNSIGNED_MULTIPLY_HIGH).at(List.of(I64));
        table.custom(lowering, SIGNED_DIVIDE, UNSIGNED_DIVIDE, SIGNED_REMAINDER, UNSIGNED_REMAINDER)
                .at(INTEGERS);
        table.legal(ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND)
                .between(INTEGERS, List.of(I1))
                .between(I64, I32);
        table.legal(TRUNCATE).between(List.of(I1), INTEGERS).between(I32, I64);
    }

    private static void listFloats(Legality.Table table, CustomLowering lowering) {
        table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FUSED_MULTIPLY_ADD)
                .at(FLOATS);
        table.legal(FLOAT_NEGATE, FLOAT_ABSOLUTE, FLOAT_COMPARE, SELECT, MIN_NUMBER, MAX_NUMBER)
                .at(FLOATS);
        table.legal(FLOOR, CEILING, ROUND_TO_ZERO, ROUND_TO_EVEN, ROUND_BY_MODE, ROUND_BY_MODE_QUIETLY)
                .at(WIDE_FLOATS);
        table.legal(IS_FLOAT_CLASS, CANONICALIZE).at(WIDE_FLOATS);
        table.custom(lowering, FLOAT_DIVIDE, SQUARE_ROOT, ROUND_AWAY, MATH).at(WIDE_FLOATS);
        table.legal(FLOAT_EXTEND).between(F64, F32).between(F32, F16);
        table.legal(FLOAT_TRUNCATE).between(F32, F64).between(F16, F32);
        table.legal(FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED).between(List.of(I32), WIDE_FLOATS);
        table.legal(SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT).between(WIDE_FLOATS, List.of(I32));
        table.custom(lowering, FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED).between(List.of(I64), WIDE_FLOATS);
        table.custom(lowering, SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT).between(WIDE_FLOATS, List.of(I64));
    }

    private static void listMemory(Legality.Table table) {
        table.legal(LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE).between(List.of(I32), List.of(I8, I16));
        table.atomicsUpTo(I64.bytes());
        table.custom(PrivateAtomics::lowerCompareExchange, COMPARE_EXCHANGE).at(INTEGERS);
        table.custom(AmdgpuLegality::lowerUpdate, ATOMIC_UPDATE).at(INTEGERS);
    }

    private static CustomLowering.Outcome lowerUpdate(Instruction update, Builder builder) {
        boolean hasRow =
                update.access().addressSpace() != AddressSpace.PRIVATE && MemorySelection.updateOf(update) != null;
        return hasRow ? CustomLowering.Outcome.LEGAL : CustomLowering.Outcome.DERIVE;
    }
}
