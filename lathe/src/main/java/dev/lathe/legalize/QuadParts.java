package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/**
 * Takes floats apart into integers, and rounds integers to floats, for the code that computes with {@code fp128} on a
 * machine whose libraries cannot. It rounds to nearest, and raises no exception.
 *
 * <p>An operation computes enough bits of its exact result, sets the last of them if any further one would be, and
 * rounds once. Infinities and NaNs are chosen at the end, so nothing branches but the loops that find digits.
 */
abstract class QuadParts {
    static final MachineType WIDE = MachineType.I128;

    /** The magnitude {@code significand * 2^exponent}. The exponent has 32 bits. */
    record Scaled(int significand, int exponent) {}

    final LegalBuilder code;

    QuadParts(LegalBuilder code) {
        this.code = code;
    }

    // Taking apart.

    final int word(long value) {
        return code.constant(MachineType.I32, value);
    }

    final int magnitude(int value) {
        int bits = code.bitsOf(value);
        return code.and(bits, code.lowBits(code.type(bits), code.type(bits).bits() - 1));
    }

    final int isNegative(int value) {
        return code.isNegative(code.bitsOf(value));
    }

    final int isZero(int value) {
        return code.compareWith(Predicate.EQ, magnitude(value), 0);
    }

    final int isInfinite(int value) {
        return code.compare(Predicate.EQ, magnitude(value), infinity(code.type(value)));
    }

    final int isNotANumber(int value) {
        return code.compare(Predicate.UGT, magnitude(value), infinity(code.type(value)));
    }

    final int areUnordered(int left, int right) {
        return code.or(isNotANumber(left), isNotANumber(right));
    }

    final Scaled scaled(int value) {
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
    final Scaled normalized(Scaled value) {
        int zeros = code.anyExtend(MachineType.I32, code.unary(Operation.COUNT_LEADING_ZEROS, value.significand()));
        MachineType type = code.type(value.significand());
        int amount = code.zeroExtend(type, code.with(Operation.AND, zeros, type.bits() - 1));
        return new Scaled(
                code.binary(Operation.SHIFT_LEFT, value.significand(), amount), code.subtract(value.exponent(), zeros));
    }

    /** The same value with its significand moved down, for which that must end in enough zeros. */
    final Scaled lowered(Scaled value, int places) {
        return new Scaled(
                code.shiftRight(value.significand(), places), code.with(Operation.ADD, value.exponent(), places));
    }

    // Putting together.

    /** The sum, or if {@code subtracts} the difference, at the exponent of the first, which is not the lower one. */
    final Scaled sum(Scaled first, Scaled second, int subtracts) {
        int aligned = shiftSticky(second.significand(), code.subtract(first.exponent(), second.exponent()));
        int addend = code.select(subtracts, code.negate(aligned), aligned);
        return new Scaled(code.add(first.significand(), addend), first.exponent());
    }

    final int withSticky(int kept, int lost) {
        return code.or(kept, code.zeroExtend(code.type(kept), code.compareWith(Predicate.NE, lost, 0)));
    }

    private int shiftSticky(int value, int distance) {
        MachineType type = code.type(value);
        int amount = code.zeroExtend(type, code.with(Operation.SIGNED_MINIMUM, distance, type.bits() - 1));
        int kept = code.binary(Operation.LOGICAL_SHIFT_RIGHT, value, amount);
        return withSticky(kept, code.xor(code.binary(Operation.SHIFT_LEFT, kept, amount), value));
    }

    /** The bits of the nearest float. A carry out of the fraction raises the exponent, as it should. */
    final int rounded(MachineType type, Scaled exact) {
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

    final int result(int isNegative, Scaled exact, int isInfinite, int isNotANumber) {
        MachineType type = MachineType.F128;
        int number = code.select(isInfinite, infinity(type), rounded(type, exact));
        return signed(type, isNegative, code.select(isNotANumber, quietNan(type), number));
    }

    final int signed(MachineType type, int isNegative, int magnitude) {
        int sign = code.shiftLeft(code.zeroExtend(type.asInteger(), isNegative), type.bits() - 1);
        return code.bitcast(type, code.or(magnitude, sign));
    }

    final int infinity(MachineType type) {
        FloatFormat format = FloatFormat.of(type);
        return code.constant(type.asInteger(), format.powerOfTwo(format.bias() + 1));
    }

    final int quietNan(MachineType type) {
        return code.or(
                infinity(type),
                code.oneBit(type.asInteger(), FloatFormat.of(type).fractionBits() - 1));
    }
}
