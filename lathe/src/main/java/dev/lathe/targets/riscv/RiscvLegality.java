package dev.lathe.targets.riscv;

import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;
import static dev.lathe.mir.Operation.ADD;
import static dev.lathe.mir.Operation.AND;
import static dev.lathe.mir.Operation.ANY_EXTEND;
import static dev.lathe.mir.Operation.ARITHMETIC_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.ATOMIC_UPDATE;
import static dev.lathe.mir.Operation.BITCAST;
import static dev.lathe.mir.Operation.BYTE_SWAP;
import static dev.lathe.mir.Operation.COMPARE;
import static dev.lathe.mir.Operation.COMPARE_EXCHANGE;
import static dev.lathe.mir.Operation.COPY_SIGN;
import static dev.lathe.mir.Operation.COUNT_LEADING_ZEROS;
import static dev.lathe.mir.Operation.COUNT_ONES;
import static dev.lathe.mir.Operation.COUNT_TRAILING_ZEROS;
import static dev.lathe.mir.Operation.FLOAT_ABSOLUTE;
import static dev.lathe.mir.Operation.FLOAT_ADD;
import static dev.lathe.mir.Operation.FLOAT_COMPARE;
import static dev.lathe.mir.Operation.FLOAT_DIVIDE;
import static dev.lathe.mir.Operation.FLOAT_EXTEND;
import static dev.lathe.mir.Operation.FLOAT_MULTIPLY;
import static dev.lathe.mir.Operation.FLOAT_NEGATE;
import static dev.lathe.mir.Operation.FLOAT_SUBTRACT;
import static dev.lathe.mir.Operation.FLOAT_TO_SIGNED;
import static dev.lathe.mir.Operation.FLOAT_TO_UNSIGNED;
import static dev.lathe.mir.Operation.FLOAT_TRUNCATE;
import static dev.lathe.mir.Operation.FUSED_MULTIPLY_ADD;
import static dev.lathe.mir.Operation.LOAD;
import static dev.lathe.mir.Operation.LOGICAL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.MAXIMUM_NUMBER;
import static dev.lathe.mir.Operation.MAX_NUMBER;
import static dev.lathe.mir.Operation.MINIMUM_NUMBER;
import static dev.lathe.mir.Operation.MIN_NUMBER;
import static dev.lathe.mir.Operation.MULTIPLY;
import static dev.lathe.mir.Operation.OR;
import static dev.lathe.mir.Operation.ROTATE_LEFT;
import static dev.lathe.mir.Operation.ROTATE_RIGHT;
import static dev.lathe.mir.Operation.SELECT;
import static dev.lathe.mir.Operation.SHIFT_LEFT;
import static dev.lathe.mir.Operation.SIGNED_DIVIDE;
import static dev.lathe.mir.Operation.SIGNED_MAXIMUM;
import static dev.lathe.mir.Operation.SIGNED_MINIMUM;
import static dev.lathe.mir.Operation.SIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.SIGNED_REMAINDER;
import static dev.lathe.mir.Operation.SIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.SIGN_EXTEND;
import static dev.lathe.mir.Operation.SIGN_EXTENDING_LOAD;
import static dev.lathe.mir.Operation.SQUARE_ROOT;
import static dev.lathe.mir.Operation.STORE;
import static dev.lathe.mir.Operation.SUBTRACT;
import static dev.lathe.mir.Operation.TRUNCATE;
import static dev.lathe.mir.Operation.UNSIGNED_DIVIDE;
import static dev.lathe.mir.Operation.UNSIGNED_MAXIMUM;
import static dev.lathe.mir.Operation.UNSIGNED_MINIMUM;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.UNSIGNED_REMAINDER;
import static dev.lathe.mir.Operation.UNSIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.XOR;
import static dev.lathe.mir.Operation.ZERO_EXTEND;
import static dev.lathe.mir.Operation.ZERO_EXTENDING_LOAD;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import java.util.List;

/** The types and operations that RISC-V selects. It lists no vectors, so those go lane by lane. */
final class RiscvLegality {
    private static final List<MachineType> WORDS = List.of(I32, I64);
    private static final List<MachineType> FLOATS = List.of(F32, F64);

    private RiscvLegality() {}

    static Legality of(RiscvFeatures features) {
        Legality.Table table = new Legality.Table(I64, List.of(I32, I64, F32, F64));
        listIntegers(table, features);
        listMemory(table, features);
        listFloats(table);
        return table.finish();
    }

    private static void listIntegers(Legality.Table table, RiscvFeatures features) {
        table.legal(ADD, SUBTRACT, MULTIPLY, AND, OR, XOR, COMPARE, SELECT).at(WORDS);
        table.legal(SIGNED_DIVIDE, UNSIGNED_DIVIDE, SIGNED_REMAINDER, UNSIGNED_REMAINDER)
                .at(WORDS);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT).at(WORDS);
        table.legal(SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH).at(List.of(I64));
        table.legal(ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND).between(I64, I32);
        table.legal(TRUNCATE).between(I32, I64);
        if (features.zbb()) {
            table.legal(SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MINIMUM, UNSIGNED_MAXIMUM)
                    .at(WORDS);
            table.legal(COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS, COUNT_ONES).at(WORDS);
            table.legal(ROTATE_LEFT, ROTATE_RIGHT, BYTE_SWAP).at(WORDS);
        }
    }

    private static void listMemory(Legality.Table table, RiscvFeatures features) {
        table.legal(LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE)
                .between(WORDS, List.of(I8, I16))
                .between(I64, I32);
        // Many processors trap on a misaligned access, and leave it to the kernel.
        table.alignedOnly(features.allowsMisaligned() ? List.of() : List.of(I16, I32, I64, F32, F64));
        table.atomicsUpTo(I64.bytes());
        table.legal(COMPARE_EXCHANGE).at(WORDS);
        table.custom(RiscvLegality::lowerUpdate, ATOMIC_UPDATE).at(WORDS);
    }

    private static CustomLowering.Outcome lowerUpdate(Instruction update, Builder builder) {
        return switch (AtomicUpdate.values()[(int) update.immediate(3)]) {
            case XCHG, ADD, SUB, AND, OR, XOR, MIN, MAX, UMIN, UMAX -> CustomLowering.Outcome.LEGAL;
            default -> CustomLowering.Outcome.DERIVE;
        };
    }

    private static void listFloats(Legality.Table table) {
        table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE, SQUARE_ROOT, FUSED_MULTIPLY_ADD)
                .at(FLOATS);
        table.legal(FLOAT_NEGATE, FLOAT_ABSOLUTE, COPY_SIGN, FLOAT_COMPARE, SELECT)
                .at(FLOATS);
        table.legal(MIN_NUMBER, MAX_NUMBER, MINIMUM_NUMBER, MAXIMUM_NUMBER).at(FLOATS);
        table.legal(FLOAT_EXTEND).between(F64, F32);
        table.legal(FLOAT_TRUNCATE).between(F32, F64);
        table.legal(FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED).between(WORDS, FLOATS);
        table.legal(SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT).between(FLOATS, WORDS);
        table.legal(BITCAST)
                .between(F32, I32)
                .between(I32, F32)
                .between(F64, I64)
                .between(I64, F64);
    }
}
