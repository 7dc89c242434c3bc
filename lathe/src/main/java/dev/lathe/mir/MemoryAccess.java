package dev.lathe.mir;

import dev.lathe.ir.Ordering;
import dev.lathe.support.Bits;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the memory that an instruction reads or writes.
 *
 * @param size in bytes, as is the alignment
 * @param scope the {@code syncscope} of an atomic access, empty for the whole system
 * @param invariant whether the memory never changes while the function runs
 * @param aliasType null if the access may overlap those of any type
 */
public record MemoryAccess(
        int size,
        long alignment,
        int addressSpace,
        boolean isVolatile,
        Ordering ordering,
        String scope,
        boolean invariant,
        @Nullable AliasType aliasType)
        implements Attachment {

    public MemoryAccess(
            int size,
            long alignment,
            int addressSpace,
            boolean isVolatile,
            Ordering ordering,
            String scope,
            boolean invariant) {
        this(size, alignment, addressSpace, isVolatile, ordering, scope, invariant, null);
    }

    /** A plain access in the default address space. */
    public static MemoryAccess of(int size, long alignment) {
        return new MemoryAccess(size, alignment, 0, false, Ordering.NOT_ATOMIC, "", false);
    }

    /** A read of something that never changes, such as a literal or an entry of the global offset table. */
    public static MemoryAccess constant(int size, long alignment) {
        return new MemoryAccess(size, alignment, 0, false, Ordering.NOT_ATOMIC, "", true);
    }

    public MemoryAccess inSpace(int space) {
        return new MemoryAccess(size, alignment, space, isVolatile, ordering, scope, invariant, aliasType);
    }

    public MemoryAccess asInvariant() {
        return new MemoryAccess(size, alignment, addressSpace, isVolatile, ordering, scope, true, aliasType);
    }

    public MemoryAccess asVolatile() {
        return new MemoryAccess(size, alignment, addressSpace, true, ordering, scope, false);
    }

    /** Neither volatile nor atomic, so it may be removed, merged or split. */
    public boolean isPlain() {
        return !isVolatile && ordering == Ordering.NOT_ATOMIC;
    }

    /** The access to {@code partSize} bytes that lie {@code offset} bytes into this one. It has no alias type. */
    public MemoryAccess part(long offset, int partSize) {
        return new MemoryAccess(
                partSize, Bits.alignmentAt(alignment, offset), addressSpace, isVolatile, ordering, scope, invariant);
    }
}
