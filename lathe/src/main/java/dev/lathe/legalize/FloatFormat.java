package dev.lathe.legalize;

import dev.lathe.mir.MachineType;
import java.math.BigInteger;

/**
 * How a binary floating-point type lays out its bits.
 *
 * @param storesLeadingBit whether the bit before the binary point is in the significand's field, as on the x87
 */
record FloatFormat(int bits, int exponentBits, boolean storesLeadingBit) {
    static FloatFormat of(MachineType type) {
        return new FloatFormat(type.scalarBits(), type.floatFormat().exponentBits(), type.scalar() == MachineType.F80);
    }

    /** The position of the exponent's lowest bit. */
    int exponentShift() {
        return bits - 1 - exponentBits;
    }

    /** The number of bits after the binary point. */
    int fractionBits() {
        return storesLeadingBit ? exponentShift() - 1 : exponentShift();
    }

    int precision() {
        return fractionBits() + 1;
    }

    int bias() {
        return (1 << (exponentBits - 1)) - 1;
    }

    /** The biased exponent of infinities and NaNs. */
    int specialExponent() {
        return (1 << exponentBits) - 1;
    }

    /** The bits of a power of two in the normal range. */
    BigInteger powerOfTwo(int exponent) {
        BigInteger field = BigInteger.valueOf(exponent + bias()).shiftLeft(exponentShift());
        return storesLeadingBit ? field.setBit(fractionBits()) : field;
    }

    /** The bits of an integer, rounded toward zero to a finite value. */
    BigInteger encode(BigInteger value) {
        if (value.signum() == 0) {
            return BigInteger.ZERO;
        }
        BigInteger magnitude = value.abs();
        if (magnitude.bitLength() - 1 > bias()) {
            magnitude = BigInteger.ONE.shiftLeft(bias() + 1).subtract(BigInteger.ONE);
        }
        int exponent = magnitude.bitLength() - 1;
        BigInteger fraction = magnitude.shiftLeft(fractionBits() - exponent).clearBit(fractionBits());
        BigInteger encoded = powerOfTwo(exponent).or(fraction);
        return value.signum() < 0 ? encoded.setBit(bits - 1) : encoded;
    }
}
