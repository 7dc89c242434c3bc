package dev.lathe.legalize;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.WideIntegers;
import java.math.BigInteger;

/** IEEE 754 arithmetic on the bits of any format: exact in big integers, and then rounded to nearest once. */
final class ExactFloat {
    /** A finite number, {@code significand * 2^exponent}, whose sign is kept apart for the sake of zero. */
    private record Finite(boolean negative, BigInteger significand, int exponent) {
        BigInteger scaledTo(int lowerExponent) {
            BigInteger magnitude = significand.shiftLeft(exponent - lowerExponent);
            return negative ? magnitude.negate() : magnitude;
        }
    }

    private final int width;
    private final int fieldWidth;
    private final int fractionWidth;
    private final int topExponent;

    ExactFloat(MachineType type) {
        width = type.scalarBits();
        fieldWidth = width - 1 - type.floatFormat().exponentBits();
        fractionWidth = type.scalar() == MachineType.F80 ? fieldWidth - 1 : fieldWidth;
        topExponent = (1 << type.floatFormat().exponentBits()) - 1;
    }

    int fractionWidth() {
        return fractionWidth;
    }

    int topExponent() {
        return topExponent;
    }

    BigInteger pack(boolean negative, int biased, BigInteger fraction) {
        BigInteger bits = BigInteger.valueOf(biased).shiftLeft(fieldWidth).or(fraction);
        bits = biased != 0 && fieldWidth != fractionWidth ? bits.setBit(fractionWidth) : bits;
        return withSign(bits, negative);
    }

    BigInteger withSign(BigInteger bits, boolean negative) {
        return negative ? bits.setBit(width - 1) : bits.clearBit(width - 1);
    }

    BigInteger nan() {
        return pack(false, topExponent, BigInteger.ONE.shiftLeft(fractionWidth - 1));
    }

    private BigInteger infinity(boolean negative) {
        return pack(negative, topExponent, BigInteger.ZERO);
    }

    private int biased(BigInteger bits) {
        return bits.shiftRight(fieldWidth).intValue() & topExponent;
    }

    private BigInteger fraction(BigInteger bits) {
        return WideIntegers.zeroExtend(bits, fractionWidth);
    }

    boolean isNegative(BigInteger bits) {
        return bits.testBit(width - 1);
    }

    boolean isNan(BigInteger bits) {
        return biased(bits) == topExponent && fraction(bits).signum() != 0;
    }

    boolean isInfinite(BigInteger bits) {
        return biased(bits) == topExponent && !isNan(bits);
    }

    boolean isZero(BigInteger bits) {
        return withSign(bits, false).signum() == 0;
    }

    /** The position of the value's class in the mask of {@code llvm.is.fpclass}. */
    int classOf(BigInteger bits) {
        if (isNan(bits)) {
            return bits.testBit(fractionWidth - 1) ? 1 : 0;
        }
        int rank = isZero(bits) ? 0 : biased(bits) == 0 ? 1 : isInfinite(bits) ? 3 : 2;
        return isNegative(bits) ? 5 - rank : 6 + rank;
    }

    private int leastExponent() {
        return 1 - topExponent / 2 - fractionWidth;
    }

    private Finite unpack(BigInteger bits) {
        BigInteger significand =
                biased(bits) == 0 ? fraction(bits) : fraction(bits).setBit(fractionWidth);
        return new Finite(isNegative(bits), significand, leastExponent() + Math.max(biased(bits) - 1, 0));
    }

    private BigInteger round(boolean negative, BigInteger significand, int exponent) {
        if (significand.signum() == 0) {
            return withSign(BigInteger.ZERO, negative);
        }
        int unit = Math.max(exponent + significand.bitLength() - 1 - fractionWidth, leastExponent());
        BigInteger kept = shiftToEven(significand, unit - exponent);
        if (kept.bitLength() > fractionWidth + 1) {
            return round(negative, kept, unit);
        }
        int biased = kept.testBit(fractionWidth) ? unit - leastExponent() + 1 : 0;
        return biased >= topExponent ? infinity(negative) : pack(negative, biased, kept.clearBit(fractionWidth));
    }

    private static BigInteger shiftToEven(BigInteger value, int distance) {
        BigInteger kept = value.shiftRight(distance);
        boolean roundsUp = distance > 0
                && value.testBit(distance - 1)
                && (value.getLowestSetBit() < distance - 1 || kept.testBit(0));
        return roundsUp ? kept.add(BigInteger.ONE) : kept;
    }

    /** Rounds a number that lies a little above the given one, if it is not exact. */
    private BigInteger roundInexact(boolean negative, BigInteger significand, int exponent, BigInteger remainder) {
        return round(negative, significand.shiftLeft(1).add(BigInteger.valueOf(remainder.signum())), exponent - 1);
    }

    BigInteger ofInteger(BigInteger value) {
        return round(value.signum() < 0, value.abs(), 0);
    }

    /** Rounds a finite value toward zero. */
    BigInteger toInteger(BigInteger bits) {
        Finite value = unpack(bits);
        BigInteger magnitude = value.significand().shiftLeft(value.exponent());
        return value.negative() ? magnitude.negate() : magnitude;
    }

    BigInteger scale(ExactFloat source, BigInteger bits, int power) {
        if (source.isNan(bits) || source.isInfinite(bits)) {
            return source.isNan(bits) ? nan() : infinity(source.isNegative(bits));
        }
        Finite value = source.unpack(bits);
        return round(value.negative(), value.significand(), value.exponent() + Math.clamp(power, -40_000, 40_000));
    }

    BigInteger add(BigInteger left, BigInteger right) {
        return multiplyAdd(left, ofInteger(BigInteger.ONE), right);
    }

    BigInteger multiply(BigInteger left, BigInteger right) {
        return multiplyAdd(left, right, withSign(BigInteger.ZERO, true));
    }

    BigInteger multiplyAdd(BigInteger left, BigInteger right, BigInteger addend) {
        boolean negative = isNegative(left) != isNegative(right);
        if (isNan(left) || isNan(right) || isNan(addend)) {
            return nan();
        }
        if (isInfinite(left) || isInfinite(right)) {
            boolean cancels = isInfinite(addend) && isNegative(addend) != negative;
            return isZero(left) || isZero(right) || cancels ? nan() : infinity(negative);
        }
        if (isInfinite(addend)) {
            return addend;
        }
        Finite product = new Finite(
                negative,
                unpack(left).significand().multiply(unpack(right).significand()),
                unpack(left).exponent() + unpack(right).exponent());
        int exponent = Math.min(product.exponent(), unpack(addend).exponent());
        BigInteger sum = product.scaledTo(exponent).add(unpack(addend).scaledTo(exponent));
        return round(sum.signum() == 0 ? negative && isNegative(addend) : sum.signum() < 0, sum.abs(), exponent);
    }

    BigInteger divide(BigInteger left, BigInteger right) {
        boolean negative = isNegative(left) != isNegative(right);
        if (isNan(left) || isNan(right) || (isZero(left) && isZero(right)) || (isInfinite(left) && isInfinite(right))) {
            return nan();
        }
        if (isInfinite(left) || isZero(right)) {
            return infinity(negative);
        }
        if (isInfinite(right)) {
            return withSign(BigInteger.ZERO, negative);
        }
        BigInteger[] quotient = unpack(left)
                .significand()
                .shiftLeft(3 * width)
                .divideAndRemainder(unpack(right).significand());
        int exponent = unpack(left).exponent() - unpack(right).exponent() - 3 * width;
        return roundInexact(negative, quotient[0], exponent, quotient[1]);
    }

    BigInteger remainder(BigInteger left, BigInteger right) {
        if (isNan(left) || isNan(right) || isInfinite(left) || isZero(right)) {
            return nan();
        }
        if (isInfinite(right)) {
            return left;
        }
        int exponent = Math.min(unpack(left).exponent(), unpack(right).exponent());
        BigInteger rest =
                unpack(left).scaledTo(exponent).remainder(unpack(right).scaledTo(exponent));
        return round(isNegative(left), rest.abs(), exponent);
    }

    BigInteger squareRoot(BigInteger bits) {
        if (isNan(bits) || (isNegative(bits) && !isZero(bits))) {
            return nan();
        }
        if (isInfinite(bits) || isZero(bits)) {
            return bits;
        }
        int exponent = (unpack(bits).exponent() - 4 * width) & -2;
        BigInteger[] root = unpack(bits).scaledTo(exponent).sqrtAndRemainder();
        return roundInexact(false, root[0], exponent / 2, root[1]);
    }

    BigInteger roundToInteger(Operation operation, BigInteger bits) {
        Finite value = unpack(bits);
        if (biased(bits) == topExponent || value.exponent() >= 0 || isZero(bits)) {
            return bits;
        }
        int distance = -value.exponent();
        BigInteger down = value.significand().shiftRight(distance);
        BigInteger up = value.significand().getLowestSetBit() < distance ? down.add(BigInteger.ONE) : down;
        BigInteger magnitude = switch (operation) {
            case FLOOR -> value.negative() ? up : down;
            case CEILING -> value.negative() ? down : up;
            case ROUND_TO_ZERO -> down;
            case ROUND_AWAY -> value.significand().testBit(distance - 1) ? up : down;
            default -> shiftToEven(value.significand(), distance);
        };
        return round(value.negative(), magnitude, 0);
    }

    /** The order of two values that are no NaNs. */
    int compare(BigInteger left, BigInteger right) {
        return ordinal(left).compareTo(ordinal(right));
    }

    private BigInteger ordinal(BigInteger bits) {
        return isNegative(bits) ? withSign(bits, false).negate() : bits;
    }
}
