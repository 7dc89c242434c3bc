package dev.lathe.mir.debug;

/**
 * What an allocated instruction means for the values in registers and spill slots. A <i>place</i> is a physical register
 * if positive, and else the complement of a frame object's id.
 *
 * <p>Later passes may make several instructions of one, which all have its location. The effect then belongs to the last
 * of them that writes the place.
 */
public final class Effect {
    public enum Kind {
        /** Before the instruction, the place holds the virtual register: that of a phi. */
        FINDS,
        /** After it, the place holds the virtual register, or nothing of interest if that is 0. */
        DEFINES,
        /** After it, the place holds what another place did. */
        COPIES,
        /** The instruction is a call, and the place holds an argument. */
        PASSES
    }

    private final Kind kind;
    private final int place;
    private final int source;
    private final Quantity argument;
    private boolean isAccountedFor;

    public Effect(Kind kind, int place, int source) {
        this(kind, place, source, Quantity.Unknown.VALUE);
    }

    private Effect(Kind kind, int place, int source, Quantity argument) {
        this.kind = kind;
        this.place = place;
        this.source = source;
        this.argument = argument;
    }

    public static Effect passing(int register, Quantity argument) {
        return new Effect(Kind.PASSES, register, 0, argument);
    }

    public Kind kind() {
        return kind;
    }

    public int place() {
        return place;
    }

    /** The virtual register, or the place that is copied. */
    public int source() {
        return source;
    }

    public Quantity argument() {
        return argument;
    }

    public boolean writes() {
        return kind == Kind.DEFINES || kind == Kind.COPIES;
    }

    /** Whether it is known which instruction of the final code does it. */
    public boolean isAccountedFor() {
        return isAccountedFor;
    }

    public void accountFor() {
        isAccountedFor = true;
    }
}
