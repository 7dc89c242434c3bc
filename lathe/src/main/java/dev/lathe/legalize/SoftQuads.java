package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.Legality;

/**
 * Computes with {@code fp128} as integer operations on its bits, for a machine whose libgcc has no routines for it. It
 * rounds to nearest, and raises no exception.
 *
 * <p>Each operation takes its operands apart, computes enough bits of the exact result, sets the last of them if any
 * further one would be, and rounds once. Infinities and NaNs are chosen at the end, so only division branches.
 */
final class SoftQuads {
    private static final MachineType WIDE = MachineType.I128;

    /** How far a sum's operands are raised, to make room for the bits that decide its rounding. */
    private static final int GUARD_BITS = 8;

    private static final int QUOTIENT_BITS = 120;

    /** The magnitude {@code significand * 2^exponent}, in 128 and 32 bits. */
    private record Scaled(int significand, int exponent) {}

    private final LegalBuilder code;

    SoftQuads(LegalBuilder code) {
        this.code = code;
    }

    /** A machine whose {@code long double} is a {@code double} has no use for those routines. */
    static boolean isNeededFor(MachineType type, Legality legality) {
        return type == MachineType.F128 && legality.longDoubleType() == MachineType.F64;
    }

    /** Gives no register for an operation that is the maths library's. */
    int compute(Instruction instruction) {
        return switch (instruction.operation()) {
            case FLOAT_ADD -> sum(instruction.register(1), instruction.register(2));
            case FLOAT_SUBTRACT ->
                sum(instruction.register(1), code.unary(Operation.FLOAT_NEGATE, instruction.register(2)));
            case FLOAT_MULTIPLY -> product(instruction.register(1), instruction.register(2));
            case FLOAT_DIVIDE -> quotient(instruction.register(1), instruction.register(2));
            case FLOAT_COMPARE -> compare(instruction.predicate(), instruction.register(1), instruction.register(2));
            default -> Operand.NO_REGISTER;
        };
    }

    /** Between {@code fp128} and a {@code float}, a {@code double} or an integer of at most 128 bits. */
    int convert(Operation operation, MachineType to, int value) {
        if (!to.isFloat()) {
            return new SoftConversions(code).toWideInteger(to, value);
        }
        if (code.type(value).isFloat()) {
            int rounded = code.select(isInfinite(value), infinity(to), rounded(to, scaled(value)));
            return signed(to, isNegative(value), code.select(isNotANumber(value), quietNan(to), rounded));
        }
        boolean isSigned = operation == Operation.SIGNED_TO_FLOAT;
        int magnitude = code.zeroExtend(WIDE, isSigned ? code.unary(Operation.ABSOLUTE, value) : value);
        int isNegative = isSigned ? code.isNegative(value) : code.constant(MachineType.I1, 0);
        return signed(to, isNegative, rounded(to, new Scaled(magnitude, word(0))));
    }

    private int sum(int left, int right) {
        int swaps = code.compare(Predicate.ULT, magnitude(left), magnitude(right));
        int large = code.select(swaps, right, left);
        Scaled larger = scaled(large);
        Scaled smaller = scaled(code.select(swaps, left, right));
        int distance = code.subtract(larger.exponent(), smaller.exponent());
        int aligned = shiftSticky(code.shiftLeft(smaller.significand(), GUARD_BITS), distance);
        int differ = code.xor(isNegative(left), isNegative(right));
        int total = code.add(
                code.shiftLeft(larger.significand(), GUARD_BITS), code.select(differ, code.negate(aligned), aligned));
        int cancels = code.and(differ, code.compare(Predicate.EQ, magnitude(left), magnitude(right)));
        return result(
                code.and(isNegative(large), code.not(cancels)),
                new Scaled(total, code.with(Operation.ADD, larger.exponent(), -GUARD_BITS)),
                isInfinite(large),
                code.or(isNotANumber(large), code.and(isInfinite(large), cancels)));
    }

    private int product(int left, int right) {
        Scaled first = normalized(scaled(left));
        Scaled second = normalized(scaled(right));
        LegalBuilder.Pair exact =
                code.pair(Operation.UNSIGNED_MULTIPLY_WIDE, first.significand(), second.significand());
        int exponent = code.with(Operation.ADD, code.add(first.exponent(), second.exponent()), WIDE.bits());
        int isInfinite = code.or(isInfinite(left), isInfinite(right));
        return result(
                code.xor(isNegative(left), isNegative(right)),
                new Scaled(withSticky(exact.second(), exact.first()), exponent),
                isInfinite,
                code.or(areUnordered(left, right), code.and(isInfinite, code.or(isZero(left), isZero(right)))));
    }

    private int quotient(int left, int right) {
        Scaled dividend = normalized(scaled(left));
        Scaled divisor = normalized(scaled(right));
        int digits = divide(code.shiftRight(dividend.significand(), 1), code.shiftRight(divisor.significand(), 1));
        int exponent =
                code.with(Operation.ADD, code.subtract(dividend.exponent(), divisor.exponent()), 1 - QUOTIENT_BITS);
        int isUndefined = code.or(code.and(isInfinite(left), isInfinite(right)), code.and(isZero(left), isZero(right)));
        return result(
                code.xor(isNegative(left), isNegative(right)),
                new Scaled(code.select(isInfinite(right), code.constant(WIDE, 0), digits), exponent),
                code.or(isInfinite(left), isZero(right)),
                code.or(areUnordered(left, right), isUndefined));
    }

    private int divide(int dividend, int divisor) {
        InlineLoop loop = new InlineLoop(code, 1 - 1f / QUOTIENT_BITS);
        Instruction remainder = loop.variable(dividend);
        Instruction digits = loop.variable(code.constant(WIDE, 0));
        LegalBuilder.Pair difference = code.pair(Operation.UNSIGNED_SUBTRACT_OVERFLOW, remainder.result(), divisor);
        int rest = code.shiftLeft(code.select(difference.second(), remainder.result(), difference.first()), 1);
        int next = code.or(code.shiftLeft(digits.result(), 1), code.zeroExtend(WIDE, code.not(difference.second())));
        loop.advance(remainder, rest);
        loop.advance(digits, next);
        loop.repeat(QUOTIENT_BITS);
        return withSticky(next, rest);
    }

    private int compare(Predicate predicate, int left, int right) {
        Predicate ofIntegers = switch (predicate) {
            case FLOAT_OEQ -> Predicate.EQ;
            case FLOAT_ONE -> Predicate.NE;
            case FLOAT_OGT -> Predicate.SGT;
            case FLOAT_OGE -> Predicate.SGE;
            case FLOAT_OLT -> Predicate.SLT;
            case FLOAT_OLE -> Predicate.SLE;
            default -> null;
        };
        if (ofIntegers != null) {
            return code.and(code.compare(ofIntegers, rank(left), rank(right)), code.not(areUnordered(left, right)));
        }
        return switch (predicate) {
            case FLOAT_UNO -> areUnordered(left, right);
            case FLOAT_FALSE -> code.constant(MachineType.I1, 0);
            default -> code.not(compare(predicate.inverse(), left, right));
        };
    }

    /** An integer that is ordered as the floats are, and that is the same for both zeros. */
    private int rank(int value) {
        return code.select(isNegative(value), code.negate(magnitude(value)), magnitude(value));
    }

    // Taking apart.

    private int word(long value) {
        return code.constant(MachineType.I32, value);
    }

    private int magnitude(int value) {
        int bits = code.bitsOf(value);
        return code.and(bits, code.lowBits(code.type(bits), code.type(bits).bits() - 1));
    }

    private int isNegative(int value) {
        return code.isNegative(code.bitsOf(value));
    }

    private int isZero(int value) {
        return code.compareWith(Predicate.EQ, magnitude(value), 0);
    }

    private int isInfinite(int value) {
        return code.compare(Predicate.EQ, magnitude(value), infinity(code.type(value)));
    }

    private int isNotANumber(int value) {
        return code.compare(Predicate.UGT, magnitude(value), infinity(code.type(value)));
    }

    private int areUnordered(int left, int right) {
        return code.or(isNotANumber(left), isNotANumber(right));
    }

    private Scaled scaled(int value) {
        FloatFormat format = FloatFormat.of(code.type(value));
        int magnitude = magnitude(value);
        int field = code.anyExtend(MachineType.I32, code.shiftRight(magnitude, format.exponentShift()));
        // A subnormal has the exponent of the least normal number, and no leading one.
        int steps = code.binary(Operation.UNSIGNED_SUBTRACT_SATURATING, field, word(1));
        int excess = code.shiftLeft(code.zeroExtend(code.type(magnitude), steps), format.exponentShift());
        return new Scaled(
                code.zeroExtend(WIDE, code.subtract(magnitude, excess)),
                code.with(Operation.ADD, steps, 1 - format.bias() - format.fractionBits()));
    }

    /** The same value with the top bit set, unless it is zero. */
    private Scaled normalized(Scaled value) {
        int zeros = code.anyExtend(MachineType.I32, code.unary(Operation.COUNT_LEADING_ZEROS, value.significand()));
        int amount = code.zeroExtend(WIDE, code.with(Operation.AND, zeros, WIDE.bits() - 1));
        return new Scaled(
                code.binary(Operation.SHIFT_LEFT, value.significand(), amount), code.subtract(value.exponent(), zeros));
    }

    // Putting together.

    private int withSticky(int kept, int lost) {
        return code.or(kept, code.zeroExtend(WIDE, code.compareWith(Predicate.NE, lost, 0)));
    }

    private int shiftSticky(int value, int distance) {
        int amount = code.zeroExtend(WIDE, code.binary(Operation.SIGNED_MINIMUM, distance, word(WIDE.bits() - 1)));
        int kept = code.binary(Operation.LOGICAL_SHIFT_RIGHT, value, amount);
        return withSticky(kept, code.xor(code.binary(Operation.SHIFT_LEFT, kept, amount), value));
    }

    /** The bits of the nearest float. A carry out of the fraction raises the exponent, as it should. */
    private int rounded(MachineType type, Scaled exact) {
        FloatFormat format = FloatFormat.of(type);
        Scaled value = normalized(exact);
        int steps = code.with(Operation.ADD, value.exponent(), WIDE.bits() - 2 + format.bias());
        int missing = code.binary(Operation.SIGNED_MAXIMUM, code.negate(steps), word(0));
        // Two bits more than the float has: one for half its last place, and the sticky one.
        int longer = shiftSticky(
                value.significand(), code.with(Operation.ADD, missing, WIDE.bits() - format.precision() - 2));
        int lastKept = code.with(Operation.AND, code.shiftRight(longer, 2), 1);
        MachineType bits = type.asInteger();
        int significand =
                code.anyExtend(bits, code.shiftRight(code.add(code.with(Operation.ADD, longer, 1), lastKept), 2));
        int exponent = code.shiftLeft(code.zeroExtend(bits, code.add(steps, missing)), format.exponentShift());
        int overflows = code.compareWith(Predicate.SGE, steps, format.specialExponent() - 1);
        int number = code.select(overflows, infinity(type), code.add(exponent, significand));
        return code.select(code.compareWith(Predicate.EQ, exact.significand(), 0), code.constant(bits, 0), number);
    }

    private int result(int isNegative, Scaled exact, int isInfinite, int isNotANumber) {
        MachineType type = MachineType.F128;
        int number = code.select(isInfinite, infinity(type), rounded(type, exact));
        return signed(type, isNegative, code.select(isNotANumber, quietNan(type), number));
    }

    private int signed(MachineType type, int isNegative, int magnitude) {
        int sign = code.shiftLeft(code.zeroExtend(type.asInteger(), isNegative), type.bits() - 1);
        return code.bitcast(type, code.or(magnitude, sign));
    }

    private int infinity(MachineType type) {
        FloatFormat format = FloatFormat.of(type);
        return code.constant(type.asInteger(), format.powerOfTwo(format.bias() + 1));
    }

    private int quietNan(MachineType type) {
        return code.or(
                infinity(type),
                code.oneBit(type.asInteger(), FloatFormat.of(type).fractionBits() - 1));
    }
}
