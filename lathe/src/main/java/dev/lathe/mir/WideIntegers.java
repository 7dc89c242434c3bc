package dev.lathe.mir;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Reads and shapes the constants that do not fit a {@code long}. */
public final class WideIntegers {
    private WideIntegers() {}

    /** The signed value of a {@link Operation#CONSTANT} or {@link Operation#WIDE_CONSTANT}. */
    public static BigInteger valueOf(Instruction constant) {
        ByteBuffer bytes = ByteBuffer.allocate((constant.operandCount() - 1) * Long.BYTES);
        for (int index = constant.operandCount() - 1; index >= 1; index--) {
            bytes.putLong(constant.immediate(index));
        }
        return new BigInteger(bytes.array());
    }

    public static BigInteger zeroExtend(BigInteger value, int width) {
        return value.and(BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE));
    }

    public static BigInteger signExtend(BigInteger value, int width) {
        BigInteger low = zeroExtend(value, width);
        return low.testBit(width - 1) ? low.subtract(BigInteger.ONE.shiftLeft(width)) : low;
    }

    /** The fewest words, lowest first, that give the value when the last is sign-extended. */
    static long[] words(BigInteger value) {
        long[] words = new long[value.bitLength() / Long.SIZE + 1];
        for (int index = 0; index < words.length; index++) {
            words[index] = value.shiftRight(index * Long.SIZE).longValue();
        }
        return words;
    }
}
