package dev.lathe.mir.debug;

import org.jspecify.annotations.Nullable;

/** Some bits of a variable that get their value together: mostly, all of them. */
public final class VariablePart {
    private final int number;
    private final SourceVariable variable;
    private final long offset;
    private final long size;
    private @Nullable Assignment home;

    VariablePart(int number, SourceVariable variable, long offset, long size) {
        this.number = number;
        this.variable = variable;
        this.offset = offset;
        this.size = size;
    }

    /** Dense within the function. */
    public int number() {
        return number;
    }

    public SourceVariable variable() {
        return variable;
    }

    /** In bits. */
    public long offset() {
        return offset;
    }

    /** In bits; 0 for the whole variable. */
    public long size() {
        return size;
    }

    public boolean overlaps(VariablePart other) {
        return size == 0 || other.size == 0 || (offset < other.offset + other.size && other.offset < offset + size);
    }

    /** Its place in the frame, where it is unless an assignment says otherwise. */
    public @Nullable Assignment home() {
        return home;
    }

    public void setHome(Assignment home) {
        this.home = home;
    }
}
