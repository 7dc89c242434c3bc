package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.math.BigInteger;

/** The float conversions that not every libgcc has, as integer operations on the bits. They round to nearest. */
final class SoftConversions {
    private final LegalBuilder code;

    SoftConversions(LegalBuilder code) {
        this.code = code;
    }

    /** From {@code half} or {@code bfloat} to {@code float}. */
    int extendShortFloat(int value) {
        MachineType type = code.type(value).withScalar(MachineType.F32);
        MachineType integer = type.asInteger();
        FloatFormat from = FloatFormat.of(code.type(value));
        FloatFormat to = FloatFormat.of(type);
        int bits = code.zeroExtend(integer, code.bitsOf(value));
        int moved = code.shiftLeft(bits, to.bits() - from.bits());
        if (from.bias() == to.bias()) {
            return code.bitcast(type, moved);
        }
        int magnitude = code.and(bits, code.lowBits(integer, from.bits() - 1));
        int aligned = code.shiftLeft(magnitude, to.fractionBits() - from.fractionBits());
        int normal = code.with(Operation.ADD, aligned, (long) (to.bias() - from.bias()) << to.fractionBits());
        int special = code.with(Operation.OR, aligned, (long) to.specialExponent() << to.fractionBits());
        int unit = code.constant(type, to.powerOfTwo(1 - from.bias() - from.fractionBits()));
        int subnormal =
                code.binary(Operation.FLOAT_MULTIPLY, code.convert(Operation.SIGNED_TO_FLOAT, type, magnitude), unit);
        int isSubnormal = code.compareWith(Predicate.SLT, magnitude, 1L << from.fractionBits());
        int isFinite = code.compareWith(Predicate.SLT, magnitude, (long) from.specialExponent() << from.fractionBits());
        int result = code.select(isSubnormal, code.bitsOf(subnormal), code.select(isFinite, normal, special));
        return code.bitcast(type, code.or(result, code.and(moved, code.signBit(integer))));
    }

    /** To {@code half} or {@code bfloat}, from a format without a stored leading bit. */
    int truncateToShortFloat(MachineType type, int value) {
        FloatFormat from = FloatFormat.of(code.type(value));
        FloatFormat to = FloatFormat.of(type);
        int bits = code.bitsOf(value);
        MachineType integer = code.type(bits);
        int magnitude = code.and(bits, code.lowBits(integer, from.bits() - 1));
        long infinity = (long) to.specialExponent() << to.fractionBits();
        int number = code.binary(
                Operation.SIGNED_MINIMUM, roundMagnitude(magnitude, from, to), code.constant(integer, infinity));
        int payload = code.and(
                code.shiftRight(magnitude, from.fractionBits() - to.fractionBits()),
                code.lowBits(integer, to.fractionBits()));
        int quietNan = code.with(Operation.OR, payload, infinity | 1L << (to.fractionBits() - 1));
        int isNan = code.compare(Predicate.SGT, magnitude, exponentField(integer, from, from.specialExponent()));
        int sign = code.shiftLeft(code.shiftRight(bits, from.bits() - 1), to.bits() - 1);
        int result = code.or(code.select(isNan, quietNan, number), sign);
        return code.bitcast(type, code.truncate(type.asInteger(), result, Fill.ZEROS));
    }

    private int exponentField(MachineType integer, FloatFormat format, int biased) {
        return code.constant(integer, BigInteger.valueOf(biased).shiftLeft(format.exponentShift()));
    }

    /** A carry out of the fraction raises the exponent, as it should. The result may lie beyond infinity. */
    private int roundMagnitude(int magnitude, FloatFormat from, FloatFormat to) {
        MachineType integer = code.type(magnitude);
        int dropped = code.constant(integer, from.fractionBits() - to.fractionBits());
        int rebias = from.bias() - to.bias();
        if (rebias == 0) {
            return shiftRounding(magnitude, dropped);
        }
        // A subnormal result has the least normal exponent, and its significand moves right by what is missing.
        int exponent = code.shiftRight(magnitude, from.fractionBits());
        int normalPart = code.binary(Operation.SIGNED_MINIMUM, exponent, code.constant(integer, rebias + 1));
        int missing = code.subtract(code.constant(integer, rebias + 1), normalPart);
        int excess = code.shiftLeft(code.with(Operation.ADD, normalPart, -1), from.fractionBits());
        int further = code.binary(Operation.SIGNED_MINIMUM, missing, code.constant(integer, to.precision() + 1));
        return shiftRounding(code.subtract(magnitude, excess), code.add(dropped, further));
    }

    /** Shifts right, and rounds ties to even. */
    private int shiftRounding(int value, int amount) {
        MachineType type = code.type(value);
        int half = code.binary(Operation.SHIFT_LEFT, code.constant(type, 1), code.with(Operation.ADD, amount, -1));
        int lastKept = code.with(Operation.AND, code.binary(Operation.LOGICAL_SHIFT_RIGHT, value, amount), 1);
        int raised = code.add(value, code.add(lastKept, code.with(Operation.ADD, half, -1)));
        return code.binary(Operation.LOGICAL_SHIFT_RIGHT, raised, amount);
    }

    /** Moves the significand to where the exponent says. */
    int toWideInteger(MachineType type, int value) {
        FloatFormat format = FloatFormat.of(code.type(value));
        int bits = code.bitsOf(value);
        MachineType work = MachineType.integer(Math.max(type.bits(), format.bits()));
        int field = code.anyExtend(MachineType.I32, code.shiftRight(bits, format.exponentShift()));
        int exponent =
                code.with(Operation.ADD, code.with(Operation.AND, field, format.specialExponent()), -format.bias());
        int fraction = code.and(code.zeroExtend(work, bits), code.lowBits(work, format.fractionBits()));
        int significand = code.or(fraction, code.oneBit(work, format.fractionBits()));
        int distance = code.with(Operation.ADD, exponent, -format.fractionBits());
        int raised = code.binary(Operation.SHIFT_LEFT, significand, code.zeroExtend(work, distance));
        int lowered =
                code.binary(Operation.LOGICAL_SHIFT_RIGHT, significand, code.zeroExtend(work, code.negate(distance)));
        int magnitude = code.anyExtend(type, code.select(code.isNegative(distance), lowered, raised));
        int whole = code.select(code.isNegative(exponent), code.constant(type, 0), magnitude);
        int sign = code.signExtend(type, code.isNegative(bits));
        return code.subtract(code.xor(whole, sign), sign);
    }

    /** Keeps a few more bits than the float has, so that converting them rounds as the whole number would. */
    int fromWideInteger(MachineType type, int value, boolean isSigned) {
        return fromLeadingBits(type, value, isSigned, FloatFormat.of(type).precision() + 2);
    }

    /** The float next to an integer whose last bit is set, unless one is equal to it. */
    int roundedToOdd(MachineType type, int value, boolean isSigned) {
        return fromLeadingBits(type, value, isSigned, FloatFormat.of(type).precision());
    }

    /** The last of the kept bits is set if any bit below it is. */
    private int fromLeadingBits(MachineType type, int value, boolean isSigned, int kept) {
        MachineType integer = code.type(value);
        MachineType counter = integer.withScalar(MachineType.I32);
        int magnitude = isSigned ? code.unary(Operation.ABSOLUTE, value) : value;
        int zeros = code.zeroExtend(counter, code.unary(Operation.COUNT_LEADING_ZEROS, magnitude));
        int surplus = code.subtract(code.constant(counter, integer.scalarBits() - kept), zeros);
        int dropped = code.binary(Operation.SIGNED_MAXIMUM, surplus, code.constant(counter, 0));
        int trailing = code.zeroExtend(counter, code.unary(Operation.COUNT_TRAILING_ZEROS, magnitude));
        MachineType leadingType = integer.withScalar(MachineType.integer(1 << Bits.ceilingLog2(kept + 1)));
        int shifted = code.binary(Operation.LOGICAL_SHIFT_RIGHT, magnitude, code.zeroExtend(integer, dropped));
        int sticky = code.zeroExtend(leadingType, code.compare(Predicate.SLT, trailing, dropped));
        int leading = code.or(code.zeroExtend(leadingType, shifted), sticky);
        if (isSigned) {
            leading = code.select(code.isNegative(value), code.negate(leading), leading);
        }
        return code.binary(Operation.FLOAT_MULTIPLY, fromSigned(type, leading), powerOfTwo(type, dropped));
    }

    /** More than 64 bits are kept only for a float that holds each of two pieces exactly, so only their sum rounds. */
    private int fromSigned(MachineType type, int leading) {
        if (code.type(leading).scalarBits() <= Long.SIZE) {
            return code.convert(Operation.SIGNED_TO_FLOAT, type, leading);
        }
        int split = Long.SIZE - 1;
        int high = code.anyExtend(MachineType.I64, code.shiftRight(leading, split));
        int low = code.and(code.anyExtend(MachineType.I64, leading), code.lowBits(MachineType.I64, split));
        int scale = code.constant(type, FloatFormat.of(type).powerOfTwo(split));
        int scaled = code.binary(Operation.FLOAT_MULTIPLY, fromSigned(type, high), scale);
        return code.binary(Operation.FLOAT_ADD, scaled, fromSigned(type, low));
    }

    /** An exponent beyond the largest gives the largest, which still makes its product with the kept bits infinite. */
    private int powerOfTwo(MachineType type, int exponent) {
        FloatFormat format = FloatFormat.of(type);
        MachineType integer = type.asInteger();
        int capped = code.binary(Operation.SIGNED_MINIMUM, exponent, code.constant(code.type(exponent), format.bias()));
        int steps = code.shiftLeft(code.zeroExtend(integer, capped), format.exponentShift());
        return code.bitcast(type, code.add(steps, code.constant(integer, format.powerOfTwo(0))));
    }
}
