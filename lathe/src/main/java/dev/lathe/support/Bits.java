package dev.lathe.support;

/** Arithmetic on integers of 1 to 64 bits that are held in a {@code long}. */
public final class Bits {
    private Bits() {}

    /** The lowest {@code width} bits set. */
    public static long mask(int width) {
        return width >= Long.SIZE ? -1L : (1L << width) - 1;
    }

    public static long zeroExtend(long value, int width) {
        return value & mask(width);
    }

    public static long signExtend(long value, int width) {
        int unused = Math.max(Long.SIZE - width, 0);
        return value << unused >> unused;
    }

    public static boolean fitsSigned(long value, int width) {
        return signExtend(value, width) == value;
    }

    public static boolean fitsUnsigned(long value, int width) {
        return zeroExtend(value, width) == value;
    }

    public static boolean isPowerOfTwo(long value) {
        return Long.bitCount(value) == 1;
    }

    /** The exponent of the smallest power of two that is at least {@code value}, which is positive. */
    public static int ceilingLog2(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value - 1);
    }

    /** Rounds up to a multiple of {@code alignment}, a power of two. */
    public static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    /** The alignment that is left {@code offset} bytes away from an address with the given alignment. */
    public static long alignmentAt(long alignment, long offset) {
        return Long.lowestOneBit(alignment | offset);
    }
}
