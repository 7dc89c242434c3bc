package dev.lathe.ir;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.support.Bits;

/** The sizes beyond which input is refused at once, so that no input can exhaust the stack, the heap or the user. */
public final class Limits {
    /** Of types, of constants and of metadata written inside one another. */
    public static final int NESTING = 200;

    public static final int INTEGER_BITS = 1 << 16;
    public static final int VECTOR_LANES = 1 << 14;
    /** The scalars and vectors of an aggregate that is an instruction's operand or result. */
    public static final int VALUE_LEAVES = 1 << 16;
    /** The parts of a constant that bitcode writes with shared parts, counted as if none were shared. */
    public static final int CONSTANT_PARTS = 1 << 26;
    /** The bytes of a global variable or a stack slot. */
    public static final long OBJECT_BYTES = 1L << 48;

    public static final long ALIGNMENT = 1L << 32;
    public static final int ADDRESS_SPACE = (1 << 24) - 1;

    private Limits() {}

    /** Throws a diagnostic without a position if {@code amount}, taken as unsigned, is over the limit. */
    public static void check(long amount, long limit, String what) {
        if (amount < 0 || amount > limit) {
            throw new UnsupportedInputException(
                    null, what + " is " + Long.toUnsignedString(amount) + ", and the limit is " + limit);
        }
    }

    public static long checkAlignment(long alignment) {
        if (!Bits.isPowerOfTwo(alignment)) {
            throw new InvalidInputException(null, "an alignment must be a power of two");
        }
        check(alignment, ALIGNMENT, "the alignment");
        return alignment;
    }
}
