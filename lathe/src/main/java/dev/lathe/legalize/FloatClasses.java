package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.MachineType;
import java.math.BigInteger;

/**
 * Tests the class of a float by its bits. Ordered by magnitude, the classes are neighbouring ranges: zero, subnormal,
 * normal, infinite, signalling NaN, quiet NaN.
 */
final class FloatClasses {
    /** For each range, its bit in the mask of {@code llvm.is.fpclass} if the sign is clear, and if it is set. */
    private static final int[] POSITIVE_BITS = {6, 7, 8, 9, 0, 1};

    private static final int[] NEGATIVE_BITS = {5, 4, 3, 2, 0, 1};
    private static final int RANGES = POSITIVE_BITS.length;
    private static final int SIGNALLING = 4;

    private final LegalBuilder code;
    private final FloatFormat format;
    private final MachineType type;
    private final int bits;

    FloatClasses(LegalBuilder code, int value) {
        this.code = code;
        this.format = FloatFormat.of(code.type(value));
        this.type = code.type(value).asInteger();
        this.bits = code.bitsOf(value);
    }

    int test(int mask) {
        int magnitude = code.and(bits, code.lowBits(type, format.bits() - 1));
        if (format.storesLeadingBit()) {
            magnitude = withoutLeadingBit(magnitude);
        }
        int positive = rangesIn(mask, POSITIVE_BITS);
        int negative = rangesIn(mask, NEGATIVE_BITS);
        int result = inRanges(magnitude, positive & negative);
        if (positive != negative) {
            int isNegative = code.isNegative(bits);
            result = code.or(result, code.and(inRanges(magnitude, negative & ~positive), isNegative));
            result = code.or(result, code.and(inRanges(magnitude, positive & ~negative), code.not(isNegative)));
        }
        return result;
    }

    /** An encoding whose leading bit contradicts its exponent counts as a signalling NaN, as the x87 treats it. */
    private int withoutLeadingBit(int magnitude) {
        int exponent = code.shiftRight(magnitude, format.exponentShift());
        int leadingBit = code.truncate(
                type.withScalar(MachineType.I1), code.shiftRight(magnitude, format.fractionBits()), Fill.ANY);
        int isInvalid = code.xor(leadingBit, code.compareWith(Predicate.NE, exponent, 0));
        int fraction = code.and(magnitude, code.lowBits(type, format.fractionBits()));
        int packed = code.or(code.shiftLeft(exponent, format.fractionBits()), fraction);
        return code.select(isInvalid, code.constant(type, start(SIGNALLING)), packed);
    }

    private static int rangesIn(int mask, int[] bitOfRange) {
        int ranges = 0;
        for (int range = 0; range < RANGES; range++) {
            ranges |= (mask >> bitOfRange[range] & 1) << range;
        }
        return ranges;
    }

    /** One comparison for each run of neighbouring ranges. */
    private int inRanges(int magnitude, int ranges) {
        int result = code.constant(type.withScalar(MachineType.I1), 0);
        int remaining = ranges;
        while (remaining != 0) {
            int first = Integer.numberOfTrailingZeros(remaining);
            int end = first + Integer.numberOfTrailingZeros(~(remaining >> first));
            result = code.or(result, inRun(magnitude, first, end));
            remaining &= -1 << end;
        }
        return result;
    }

    private int inRun(int magnitude, int first, int end) {
        int lowest = code.constant(type, start(first));
        if (end == RANGES) {
            return code.compare(Predicate.SGE, magnitude, lowest);
        }
        BigInteger length = start(end).subtract(start(first));
        return length.equals(BigInteger.ONE)
                ? code.compare(Predicate.EQ, magnitude, lowest)
                : code.compare(Predicate.ULT, code.subtract(magnitude, lowest), code.constant(type, length));
    }

    /** The least magnitude of a range. */
    private BigInteger start(int range) {
        BigInteger infinity = BigInteger.valueOf(format.specialExponent()).shiftLeft(format.fractionBits());
        return switch (range) {
            case 0, 1 -> BigInteger.valueOf(range);
            case 2 -> BigInteger.ONE.shiftLeft(format.fractionBits());
            case 3 -> infinity;
            case SIGNALLING -> infinity.setBit(0);
            default -> infinity.setBit(format.fractionBits() - 1);
        };
    }
}
