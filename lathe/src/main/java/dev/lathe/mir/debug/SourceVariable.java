package dev.lathe.mir.debug;

import java.util.ArrayList;
import java.util.List;

/** A variable of the source, in one copy of its function. */
public final class SourceVariable {
    private final int number;
    private final Occurrence occurrence;
    private final List<VariablePart> parts = new ArrayList<>(1);

    SourceVariable(int number, Occurrence occurrence) {
        this.number = number;
        this.occurrence = occurrence;
    }

    /** Dense within the function. */
    public int number() {
        return number;
    }

    public Occurrence occurrence() {
        return occurrence;
    }

    /** They may overlap, but those that have an assignment at one point never do. */
    public List<VariablePart> parts() {
        return parts;
    }
}
