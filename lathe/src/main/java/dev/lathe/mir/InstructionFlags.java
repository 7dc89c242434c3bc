package dev.lathe.mir;

/** The flags of a single instruction, beyond the {@link dev.lathe.ir.Flags} that it brings from IR. */
public final class InstructionFlags {
    /** A call or inline assembly that ends its block. Its results exist only on the edge to the first successor. */
    public static final int ENDS_BLOCK = 1 << 16;
    /** Has side effects whatever its opcode says: a volatile copy, a strict float operation, an impure intrinsic. */
    public static final int PINNED = 1 << 17;
    /** A count of leading or trailing zeros that may give anything for zero. */
    public static final int ZERO_IS_POISON = 1 << 18;
    /** A memory operation that must not become a call. */
    public static final int ALWAYS_INLINE = 1 << 19;
    /** A branch or select whose condition the front end says cannot be predicted. */
    public static final int UNPREDICTABLE = 1 << 20;
    /** A call or return that passes a vector of more than 128 bits in a register. */
    public static final int PASSES_WIDE_VECTORS = 1 << 23;

    private InstructionFlags() {}
}
