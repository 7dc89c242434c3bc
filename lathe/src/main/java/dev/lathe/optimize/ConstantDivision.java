package dev.lathe.optimize;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.math.BigInteger;

/**
 * Divides by a constant with a multiplication by its reciprocal, after Granlund and Montgomery.
 *
 * <p>With {@code m = ceil(2^p / d)}, the quotient {@code x / d} is {@code (x * m) >> p} as long as the error {@code m *
 * d - 2^p}, times the largest {@code x}, stays below {@code 2^p}. The smallest such {@code p} is taken.
 */
final class ConstantDivision {
    private record Reciprocal(BigInteger multiplier, int shift) {}

    private final Workbench bench;
    private final Builder builder;
    private final MachineType type;
    private final int width;

    ConstantDivision(Workbench bench, MachineType type) {
        this.bench = bench;
        this.builder = bench.builder;
        this.type = type;
        this.width = type.scalarBits();
    }

    /** The divisor is not zero. */
    int unsigned(int dividend, long signExtendedDivisor) {
        long divisor = Bits.zeroExtend(signExtendedDivisor, width);
        if (Bits.isPowerOfTwo(divisor)) {
            return shiftRight(dividend, Long.numberOfTrailingZeros(divisor));
        }
        if (signExtendedDivisor < 0) {
            return builder.convert(
                    Operation.ZERO_EXTEND,
                    type,
                    builder.compare(Predicate.UGE, dividend, builder.constant(type, divisor)));
        }
        int significant =
                Long.SIZE - Long.numberOfLeadingZeros(bench.bits.known(dividend).possible(Bits.mask(width)));
        Reciprocal reciprocal = reciprocal(divisor, significant);
        if (reciprocal.multiplier.bitLength() <= width) {
            return highProduct(false, dividend, reciprocal.multiplier.longValue(), reciprocal.shift);
        }
        int twos = Long.numberOfTrailingZeros(divisor);
        if (twos > 0) {
            Reciprocal ofOdd = reciprocal(divisor >>> twos, width - twos);
            return highProduct(false, shiftRight(dividend, twos), ofOdd.multiplier.longValue(), ofOdd.shift);
        }
        // The multiplier has one bit too many. That bit adds the dividend, which is halved first lest the sum overflow.
        int partial = highProduct(false, dividend, reciprocal.multiplier.longValue(), 0);
        int half = shiftRight(builder.binary(Operation.SUBTRACT, dividend, partial), 1);
        return shiftRight(builder.binary(Operation.ADD, half, partial), reciprocal.shift - 1);
    }

    /** The divisor is not zero. */
    int signed(int dividend, long divisor) {
        long magnitude = Math.abs(divisor);
        int quotient = Bits.isPowerOfTwo(magnitude)
                ? signedByPowerOfTwo(dividend, Long.numberOfTrailingZeros(magnitude))
                : signedByPositive(dividend, magnitude);
        return divisor < 0 ? builder.negate(quotient) : quotient;
    }

    /** A shift rounds down, so a negative dividend is first raised by one less than the divisor. */
    private int signedByPowerOfTwo(int dividend, int exponent) {
        if (exponent == 0) {
            return dividend;
        }
        int sign = exponent == 1 ? dividend : shiftRightSigned(dividend, width - 1);
        return shiftRightSigned(builder.binary(Operation.ADD, dividend, shiftRight(sign, width - exponent)), exponent);
    }

    private int signedByPositive(int dividend, long divisor) {
        Reciprocal reciprocal = reciprocal(divisor, width - 1);
        long multiplier = reciprocal.multiplier.longValue();
        int roundedDown;
        if (reciprocal.multiplier.bitLength() < width || productType() != type) {
            roundedDown = highProduct(true, dividend, multiplier, reciprocal.shift);
        } else {
            int partial = highProduct(true, dividend, multiplier, 0);
            roundedDown = shiftRightSigned(builder.binary(Operation.ADD, partial, dividend), reciprocal.shift);
        }
        return builder.binary(Operation.ADD, roundedDown, shiftRight(dividend, width - 1));
    }

    /** Without a remainder, dividing by an odd number is multiplying by its inverse modulo a power of two. */
    int exact(boolean signed, int dividend, long signExtendedDivisor) {
        long divisor = signed ? signExtendedDivisor : Bits.zeroExtend(signExtendedDivisor, width);
        int twos = Long.numberOfTrailingZeros(divisor);
        long odd = signed ? divisor >> twos : divisor >>> twos;
        long inverse = odd;
        while (inverse * odd != 1) {
            inverse *= 2 - inverse * odd;
        }
        Operation shift = signed ? Operation.ARITHMETIC_SHIFT_RIGHT : Operation.LOGICAL_SHIFT_RIGHT;
        return builder.binaryWith(
                Operation.MULTIPLY,
                builder.binary(shift, dividend, builder.constant(type, twos), Flags.EXACT),
                inverse);
    }

    /** For dividends whose magnitude is at most {@code 2^dividendBits}. The shift is what remains after the width. */
    private Reciprocal reciprocal(long divisor, int dividendBits) {
        BigInteger wide = BigInteger.valueOf(divisor);
        for (int shift = 0; ; shift++) {
            BigInteger power = BigInteger.ONE.shiftLeft(width + shift);
            BigInteger multiplier = power.divide(wide).add(BigInteger.ONE);
            if (multiplier
                            .multiply(wide)
                            .subtract(power)
                            .shiftLeft(dividendBits)
                            .compareTo(power)
                    <= 0) {
                return new Reciprocal(multiplier, shift);
            }
        }
    }

    /** A register that holds the whole product, if there is one; else the type itself. */
    private MachineType productType() {
        MachineType word = bench.legality.wordType();
        if (type.isVector() || width * 2 > word.bits()) {
            return type;
        }
        return width * 2 <= Integer.SIZE ? MachineType.I32 : word;
    }

    /** {@code (value * multiplier) >> (width + shift)}. */
    private int highProduct(boolean signed, int value, long multiplier, int shift) {
        MachineType wide = productType();
        if (wide == type) {
            int high = builder.binaryWith(
                    signed ? Operation.SIGNED_MULTIPLY_HIGH : Operation.UNSIGNED_MULTIPLY_HIGH, value, multiplier);
            return signed ? shiftRightSigned(high, shift) : shiftRight(high, shift);
        }
        int extended = builder.convert(signed ? Operation.SIGN_EXTEND : Operation.ZERO_EXTEND, wide, value);
        int product = builder.binaryWith(Operation.MULTIPLY, extended, Bits.zeroExtend(multiplier, width));
        return builder.convert(
                Operation.TRUNCATE,
                type,
                signed ? shiftRightSigned(product, width + shift) : shiftRight(product, width + shift));
    }

    private int shiftRight(int value, int amount) {
        return builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, value, amount);
    }

    private int shiftRightSigned(int value, int amount) {
        return builder.binaryWith(Operation.ARITHMETIC_SHIFT_RIGHT, value, amount);
    }
}
