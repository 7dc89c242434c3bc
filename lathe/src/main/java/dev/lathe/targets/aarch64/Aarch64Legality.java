package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.BF16;
import static dev.lathe.mir.MachineType.F128;
import static dev.lathe.mir.MachineType.F16;
import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I128;
import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;
import static dev.lathe.mir.Operation.ABSOLUTE;
import static dev.lathe.mir.Operation.ADD;
import static dev.lathe.mir.Operation.ADD_WITH_CARRY;
import static dev.lathe.mir.Operation.AND;
import static dev.lathe.mir.Operation.ANY_EXTEND;
import static dev.lathe.mir.Operation.ARITHMETIC_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.ATOMIC_UPDATE;
import static dev.lathe.mir.Operation.BITCAST;
import static dev.lathe.mir.Operation.BIT_REVERSE;
import static dev.lathe.mir.Operation.BYTE_SWAP;
import static dev.lathe.mir.Operation.CEILING;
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
import static dev.lathe.mir.Operation.FLOAT_TO_SIGNED_SATURATING;
import static dev.lathe.mir.Operation.FLOAT_TO_UNSIGNED;
import static dev.lathe.mir.Operation.FLOAT_TO_UNSIGNED_SATURATING;
import static dev.lathe.mir.Operation.FLOAT_TRUNCATE;
import static dev.lathe.mir.Operation.FLOOR;
import static dev.lathe.mir.Operation.FUNNEL_SHIFT_LEFT;
import static dev.lathe.mir.Operation.FUNNEL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.FUSED_MULTIPLY_ADD;
import static dev.lathe.mir.Operation.LOAD;
import static dev.lathe.mir.Operation.LOGICAL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.MAXIMUM;
import static dev.lathe.mir.Operation.MAX_NUMBER;
import static dev.lathe.mir.Operation.MINIMUM;
import static dev.lathe.mir.Operation.MIN_NUMBER;
import static dev.lathe.mir.Operation.MULTIPLY;
import static dev.lathe.mir.Operation.OR;
import static dev.lathe.mir.Operation.ROTATE_LEFT;
import static dev.lathe.mir.Operation.ROTATE_RIGHT;
import static dev.lathe.mir.Operation.ROUND_AWAY;
import static dev.lathe.mir.Operation.ROUND_BY_MODE;
import static dev.lathe.mir.Operation.ROUND_BY_MODE_QUIETLY;
import static dev.lathe.mir.Operation.ROUND_TO_EVEN;
import static dev.lathe.mir.Operation.ROUND_TO_ZERO;
import static dev.lathe.mir.Operation.SELECT;
import static dev.lathe.mir.Operation.SHIFT_LEFT;
import static dev.lathe.mir.Operation.SIGNED_ADD_OVERFLOW;
import static dev.lathe.mir.Operation.SIGNED_DIVIDE;
import static dev.lathe.mir.Operation.SIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.SIGNED_MULTIPLY_OVERFLOW;
import static dev.lathe.mir.Operation.SIGNED_SUBTRACT_OVERFLOW;
import static dev.lathe.mir.Operation.SIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.SIGN_EXTEND;
import static dev.lathe.mir.Operation.SIGN_EXTENDING_LOAD;
import static dev.lathe.mir.Operation.SQUARE_ROOT;
import static dev.lathe.mir.Operation.STORE;
import static dev.lathe.mir.Operation.SUBTRACT;
import static dev.lathe.mir.Operation.SUBTRACT_WITH_BORROW;
import static dev.lathe.mir.Operation.TRUNCATE;
import static dev.lathe.mir.Operation.UNSIGNED_ADD_OVERFLOW;
import static dev.lathe.mir.Operation.UNSIGNED_DIVIDE;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_OVERFLOW;
import static dev.lathe.mir.Operation.UNSIGNED_SUBTRACT_OVERFLOW;
import static dev.lathe.mir.Operation.UNSIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.XOR;
import static dev.lathe.mir.Operation.ZERO_EXTEND;
import static dev.lathe.mir.Operation.ZERO_EXTENDING_LOAD;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import java.util.ArrayList;
import java.util.List;

/** The scalar types and operations that AArch64 selects. {@link Aarch64VectorLegality} adds the vectors. */
final class Aarch64Legality {
    private static final List<MachineType> WORDS = List.of(I32, I64);
    private static final List<MachineType> COMPUTED_FLOATS = List.of(F32, F64);
    private static final List<MachineType> FLOATS = List.of(F16, BF16, F32, F64, F128);

    private Aarch64Legality() {}

    static Legality of(Aarch64Features features) {
        List<MachineType> types = new ArrayList<>(WORDS);
        types.addAll(FLOATS);
        types.addAll(Aarch64VectorLegality.ALL);
        Legality.Table table = new Legality.Table(I64, types);
        listIntegers(table);
        listMemory(table, features);
        listFloats(table);
        Aarch64VectorLegality.enter(table);
        if (features.isStrictlyAligned()) {
            types.add(I16);
            table.alignedOnly(types);
        }
        return table.finish();
    }

    private static void listIntegers(Legality.Table table) {
        table.legal(ADD, SUBTRACT, MULTIPLY, SIGNED_DIVIDE, UNSIGNED_DIVIDE, AND, OR, XOR, COMPARE, SELECT)
                .at(WORDS);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT, ROTATE_LEFT, ROTATE_RIGHT)
                .at(WORDS);
        table.custom(Aarch64Legality::lowerFunnelShift, FUNNEL_SHIFT_LEFT, FUNNEL_SHIFT_RIGHT)
                .at(WORDS);
        table.legal(COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS, COUNT_ONES, BYTE_SWAP, BIT_REVERSE, ABSOLUTE)
                .at(WORDS);
        table.legal(SIGNED_ADD_OVERFLOW, UNSIGNED_ADD_OVERFLOW, SIGNED_SUBTRACT_OVERFLOW, UNSIGNED_SUBTRACT_OVERFLOW)
                .at(WORDS);
        table.legal(SIGNED_MULTIPLY_OVERFLOW, UNSIGNED_MULTIPLY_OVERFLOW, ADD_WITH_CARRY, SUBTRACT_WITH_BORROW)
                .at(WORDS);
        table.legal(SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH).at(WORDS);
        table.legal(ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND).between(I64, I32);
        table.legal(TRUNCATE).between(I32, I64);
    }

    private static CustomLowering.Outcome lowerFunnelShift(Instruction shift, Builder builder) {
        return builder.function().registers().isConstant(shift.register(3))
                ? CustomLowering.Outcome.LEGAL
                : CustomLowering.Outcome.DERIVE;
    }

    private static void listMemory(Legality.Table table, Aarch64Features features) {
        table.legal(LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE)
                .between(WORDS, List.of(I8, I16))
                .between(I64, I32);
        table.atomicsUpTo(I128.bytes());
        boolean hasLse = features.has(Aarch64Features.Extension.LSE);
        table.legal(COMPARE_EXCHANGE).at(WORDS).between(List.of(I32), List.of(I8, I16));
        table.custom(
                        (exchange, builder) -> Aarch64Atomics.lowerWideExchange(exchange, builder, hasLse),
                        COMPARE_EXCHANGE)
                .between(I128, I128);
        table.custom((update, _) -> Aarch64Atomics.judgeUpdate(update, hasLse), ATOMIC_UPDATE)
                .at(WORDS)
                .between(List.of(I32), List.of(I8, I16));
    }

    /** These are the same for scalars and for vectors. */
    static void listFloatArithmetic(Legality.Table table, List<MachineType> types) {
        table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE, SQUARE_ROOT, FUSED_MULTIPLY_ADD)
                .at(types);
        table.legal(FLOAT_NEGATE, FLOAT_ABSOLUTE, COPY_SIGN, FLOAT_COMPARE).at(types);
        table.legal(MIN_NUMBER, MAX_NUMBER, MINIMUM, MAXIMUM).at(types);
        table.legal(FLOOR, CEILING, ROUND_TO_ZERO, ROUND_AWAY, ROUND_TO_EVEN, ROUND_BY_MODE, ROUND_BY_MODE_QUIETLY)
                .at(types);
    }

    private static void listFloats(Legality.Table table) {
        listFloatArithmetic(table, COMPUTED_FLOATS);
        table.legal(SELECT).at(FLOATS);
        table.legal(FLOAT_EXTEND).between(F64, F32).between(COMPUTED_FLOATS, List.of(F16));
        table.legal(FLOAT_TRUNCATE).between(F32, F64).between(List.of(F16), COMPUTED_FLOATS);
        table.legal(FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED, FLOAT_TO_SIGNED_SATURATING, FLOAT_TO_UNSIGNED_SATURATING)
                .between(WORDS, COMPUTED_FLOATS);
        table.legal(SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT).between(COMPUTED_FLOATS, WORDS);
        List<MachineType> inWord = List.of(F16, BF16, F32);
        table.legal(BITCAST).between(inWord, List.of(I32)).between(List.of(I32), inWord);
    }
}
