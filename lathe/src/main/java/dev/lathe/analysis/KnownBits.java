package dev.lathe.analysis;

import dev.lathe.support.Bits;

/** The bits of an integer, or of every lane of a vector, that are sure to be 0 or 1. Those past its width are neither. */
public record KnownBits(long zeros, long ones) {
    public static final KnownBits NONE = new KnownBits(0, 0);

    static KnownBits of(long value, long mask) {
        return new KnownBits(~value & mask, value & mask);
    }

    /** Of a value that is at most {@code largest}, unsigned. */
    static KnownBits upTo(long largest, long mask) {
        return new KnownBits(~Bits.mask(Long.SIZE - Long.numberOfLeadingZeros(largest)) & mask, 0);
    }

    /** The bits, of those in {@code mask}, that may be 1: also the largest unsigned value. */
    public long possible(long mask) {
        return ~zeros & mask;
    }

    public boolean knowsAll(long mask) {
        return ((zeros | ones) & mask) == mask;
    }

    public int trailingZeros() {
        return Long.numberOfTrailingZeros(~zeros);
    }

    /** What holds for a value that is one of two. */
    KnownBits either(KnownBits other) {
        return new KnownBits(zeros & other.zeros, ones & other.ones);
    }

    KnownBits not() {
        return new KnownBits(/* zeros= */ ones, /* ones= */ zeros);
    }

    /** A bit of a sum is known where the smallest and the largest sum have the same carry into it. */
    KnownBits plus(KnownBits other, int carry, long mask) {
        long largest = ~zeros + ~other.zeros + carry;
        long smallest = ones + other.ones + carry;
        long knownCarries = ~(largest ^ zeros ^ other.zeros) | (smallest ^ ones ^ other.ones);
        long known = (zeros | ones) & (other.zeros | other.ones) & knownCarries & mask;
        return new KnownBits(~largest & known, smallest & known);
    }
}
