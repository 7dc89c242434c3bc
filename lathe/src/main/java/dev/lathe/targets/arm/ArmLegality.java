package dev.lathe.targets.arm;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.mir.Operation.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import java.util.List;

/** The types and operations that ARM selects. It lists no vectors, so those go lane by lane. */
final class ArmLegality {
    private static final List<MachineType> WORD = List.of(I32);
    private static final List<MachineType> STORED = List.of(I8, I16, I32);
    private static final List<MachineType> PAIR = List.of(I64);
    private static final List<MachineType> FLOATS = List.of(F32, F64);

    private ArmLegality() {}

    static Legality of(ArmFeatures features) {
        Legality.Table table = new Legality.Table(I32, List.of(I32, F32, F64));
        listIntegers(table, features);
        listMemory(table, features);
        listFloats(table, features);
        return table.finish();
    }

    private static void listIntegers(Legality.Table table, ArmFeatures features) {
        table.legal(ADD, SUBTRACT, MULTIPLY, AND, OR, XOR, COMPARE, SELECT, ABSOLUTE)
                .at(WORD);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT, ROTATE_LEFT, ROTATE_RIGHT)
                .at(WORD);
        table.legal(SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_WIDE)
                .at(WORD);
        table.legal(COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS, BYTE_SWAP, BIT_REVERSE)
                .at(WORD);
        table.legal(SIGNED_ADD_SATURATING, SIGNED_SUBTRACT_SATURATING).at(WORD);
        table.legal(UNSIGNED_ADD_OVERFLOW, UNSIGNED_SUBTRACT_OVERFLOW, ADD_WITH_CARRY, SUBTRACT_WITH_BORROW)
                .at(WORD);
        table.legal(SIGNED_ADD_OVERFLOW, SIGNED_SUBTRACT_OVERFLOW).at(WORD);
        table.custom(ArmPairs::shift, SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT)
                .at(PAIR);
        if (features.divides()) {
            table.legal(SIGNED_DIVIDE, UNSIGNED_DIVIDE).at(WORD);
        }
    }

    private static void listMemory(Legality.Table table, ArmFeatures features) {
        table.legal(LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE).between(WORD, List.of(I8, I16));
        table.alignedOnly(features.needsAlignment() ? List.of(I16, I32, F32, F64) : FLOATS);
        table.atomicsUpTo(I64.bytes());
        table.legal(COMPARE_EXCHANGE).between(WORD, STORED);
        table.custom(ArmLegality::lowerUpdate, ATOMIC_UPDATE).between(WORD, STORED);
        table.custom(ArmPairs::compareExchange, COMPARE_EXCHANGE).at(PAIR);
        table.custom(ArmPairs::load, LOAD).at(PAIR);
    }

    private static CustomLowering.Outcome lowerUpdate(Instruction update, Builder builder) {
        return ArmSequences.rowFor(update.immediate(3)) != null
                ? CustomLowering.Outcome.LEGAL
                : CustomLowering.Outcome.DERIVE;
    }

    private static void listFloats(Legality.Table table, ArmFeatures features) {
        table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE, SQUARE_ROOT, MULTIPLY_ADD)
                .at(FLOATS);
        table.legal(FLOAT_NEGATE, FLOAT_ABSOLUTE, FLOAT_COMPARE, SELECT).at(FLOATS);
        if (features.fuses()) {
            table.legal(FUSED_MULTIPLY_ADD).at(FLOATS);
        }
        table.legal(FLOAT_EXTEND).between(F64, F32);
        table.legal(FLOAT_TRUNCATE).between(F32, F64);
        table.legal(FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED).between(WORD, FLOATS);
        table.legal(SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT).between(FLOATS, WORD);
        table.legal(BITCAST).between(F32, I32).between(I32, F32);
        table.custom(ArmPairs::bitcast, BITCAST).between(F64, I64).between(I64, F64);
        table.longDouble(F64);
    }
}
