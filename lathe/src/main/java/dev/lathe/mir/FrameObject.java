package dev.lathe.mir;

/** A piece of a function's stack frame. */
public final class FrameObject {
    public enum Kind {
        LOCAL,
        SPILL,
        /** What the caller passed on the stack; its offset is from the first such argument. */
        INCOMING,
        /** Where callees find their stack arguments; its offset is from the stack pointer at a call. */
        OUTGOING,
        /** The end of the outgoing area, where an object of dynamic size begins once the stack pointer has moved. */
        DYNAMIC
    }

    /** How likely an object is to be overrun. The stack protector's canary lies next to the likeliest. */
    public enum Exposure {
        NONE,
        ADDRESS_TAKEN,
        SMALL_ARRAY,
        LARGE_ARRAY,
        CANARY
    }

    private final int id;
    private final Kind kind;
    private long size;
    private long alignment;
    private long offset;
    private Exposure exposure = Exposure.NONE;

    FrameObject(int id, Kind kind, long size, long alignment) {
        this.id = id;
        this.kind = kind;
        this.size = size;
        this.alignment = alignment;
    }

    public int id() {
        return id;
    }

    public Kind kind() {
        return kind;
    }

    public long size() {
        return size;
    }

    public long alignment() {
        return alignment;
    }

    /** Makes it at least this large and this well aligned. */
    public void grow(long leastSize, long leastAlignment) {
        size = Math.max(size, leastSize);
        alignment = Math.max(alignment, leastAlignment);
    }

    /** As its {@link Kind} says, or else what frame layout chose. */
    public long offset() {
        return offset;
    }

    public void setOffset(long offset) {
        this.offset = offset;
    }

    public Exposure exposure() {
        return exposure;
    }

    public void setExposure(Exposure exposure) {
        this.exposure = exposure;
    }
}
