package dev.lathe.optimize;

import dev.lathe.analysis.KnownBits;
import dev.lathe.ir.Predicate;
import dev.lathe.support.Bits;
import org.jspecify.annotations.Nullable;

/**
 * The integers of one width from {@code first} up to {@code first + span}, going round past the largest. It is never
 * empty.
 */
record ValueRange(long first, long span, int width) {
    /** The values {@code x} for which {@code x predicate constant} holds; null if there are none. */
    static @Nullable ValueRange where(Predicate predicate, long constant, int width) {
        long mask = Bits.mask(width);
        long least = predicate.isSigned() ? 1L << (width - 1) : 0;
        long below = (constant - least) & mask;
        long above = mask - below;
        return switch (predicate.unsigned()) {
            case EQ -> new ValueRange(constant, 0, width);
            case NE -> new ValueRange(constant + 1, mask - 1, width);
            case ULT -> below == 0 ? null : new ValueRange(least, below - 1, width);
            case ULE -> new ValueRange(least, below, width);
            case UGT -> above == 0 ? null : new ValueRange(constant + 1, above - 1, width);
            default -> new ValueRange(constant, above, width);
        };
    }

    /** The values that have the known bits, and some more. */
    static ValueRange of(KnownBits known, int width) {
        return new ValueRange(known.ones(), known.possible(Bits.mask(width)) - known.ones(), width);
    }

    /** The values that repeat their sign in that many top bits. */
    static ValueRange withSignBits(int signBits, int width) {
        return new ValueRange(-1L << (width - signBits), Bits.mask(width - signBits + 1), width);
    }

    boolean contains(ValueRange other) {
        long start = (other.first - first) & Bits.mask(width);
        return span == Bits.mask(width)
                || (Long.compareUnsigned(start, span) <= 0 && Long.compareUnsigned(other.span, span - start) <= 0);
    }

    /** What {@code x predicate constant} is for every {@code x} of the range. */
    Verdict decide(Predicate predicate, long constant) {
        ValueRange holding = where(predicate, constant, width);
        ValueRange failing = where(predicate.inverse(), constant, width);
        if (holding != null && holding.contains(this)) {
            return Verdict.TRUE;
        }
        return failing != null && failing.contains(this) ? Verdict.FALSE : Verdict.UNKNOWN;
    }
}
