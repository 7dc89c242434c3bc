package dev.lathe.analysis;

import dev.lathe.mir.AliasType;
import dev.lathe.mir.Operand;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that an access touches.
 *
 * @param base the register that the address is a constant distance from; none for a distance from a stack object or symbol
 * @param size {@link #UNBOUNDED} if it is not known
 * @param object what the address points into, as {@link MemoryObjects} numbers them
 */
public record MemoryRange(
        int base,
        long offset,
        long size,
        int object,
        @Nullable AliasType type) {
    public static final long UNBOUNDED = Integer.MAX_VALUE;

    /** Whether the offsets of the two can be compared. */
    public boolean hasOriginOf(MemoryRange other) {
        return base == other.base && (base != Operand.NO_REGISTER || object == other.object);
    }

    /** For questions about overwritten bytes, which may change their type from one store to the next. */
    public MemoryRange untyped() {
        return type == null ? this : new MemoryRange(base, offset, size, object, null);
    }

    public boolean covers(MemoryRange other) {
        long distance = other.offset - offset;
        return hasOriginOf(other) && size != UNBOUNDED && distance >= 0 && distance <= size - other.size;
    }

    boolean overlapsAtSameOrigin(MemoryRange other) {
        long distance = other.offset - offset;
        return size == UNBOUNDED || other.size == UNBOUNDED || (distance < size && distance > -other.size);
    }
}
