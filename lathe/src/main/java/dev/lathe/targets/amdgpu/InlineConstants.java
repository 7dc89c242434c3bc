package dev.lathe.targets.amdgpu;

import dev.lathe.support.Bits;

/** The constants that have a number among the source operands, and so need no literal after the instruction. */
final class InlineConstants {
    /** The operand that says that a literal follows. */
    static final int LITERAL = 255;

    private static final int ZERO = 128;
    private static final int LARGEST = 64;
    private static final int SMALLEST = -16;
    private static final int FIRST_FLOAT = 240;

    /** The last is 1 / 2 pi, in the digits that give the machine's value at each width. */
    private static final double[] FLOATS = {0.5, -0.5, 1, -1, 2, -2, 4, -4, 0.15915494309189532};

    private InlineConstants() {}

    /** The operand for a value of that many bits, or {@link #LITERAL}. */
    static int codeOf(long value, int bits) {
        long signed = Bits.signExtend(value, bits);
        if (signed >= SMALLEST && signed <= LARGEST) {
            return (int) (signed >= 0 ? ZERO + signed : ZERO + LARGEST - signed);
        }
        for (int index = 0; index < FLOATS.length; index++) {
            if (signed == bitsOf(FLOATS[index], bits)) {
                return FIRST_FLOAT + index;
            }
        }
        return LITERAL;
    }

    static boolean has(long value, int bits) {
        return codeOf(value, bits) != LITERAL;
    }

    /** Instructions disagree on how a literal becomes 64 bits, but for the non-negative integers. */
    static boolean fitsLiteral(long value, int bits) {
        return bits < Long.SIZE || Bits.fitsUnsigned(value, Integer.SIZE - 1);
    }

    private static long bitsOf(double value, int bits) {
        return switch (bits) {
            case Short.SIZE -> Float.floatToFloat16((float) value);
            case Integer.SIZE -> Float.floatToRawIntBits((float) value);
            default -> Double.doubleToRawLongBits(value);
        };
    }

    static String spell(long value, int bits) {
        int code = codeOf(value, bits);
        if (code < FIRST_FLOAT) {
            return Long.toString(Bits.signExtend(value, bits));
        }
        boolean isRound = code < FIRST_FLOAT + FLOATS.length - 1;
        return isRound
                ? Double.toString(FLOATS[code - FIRST_FLOAT])
                : "0x" + Long.toHexString(Bits.zeroExtend(value, bits));
    }
}
