package dev.lathe.mir;

/** What an {@link Opcode} promises or threatens, as bits. */
public final class Property {
    public static final int PURE = 0;
    public static final int TERMINATOR = 1;
    /** Leaves the function, by a return or a tail call: the epilogue goes before it. */
    public static final int RETURNS = 1 << 1;

    public static final int CALLS = 1 << 2;
    public static final int READS_MEMORY = 1 << 3;
    public static final int WRITES_MEMORY = 1 << 4;
    /** Does something that its operands do not show, so it is never removed, repeated or moved. */
    public static final int SIDE_EFFECTS = 1 << 5;
    /** May be removed, but must not run where it would not have run. */
    public static final int MAY_TRAP = 1 << 6;
    /** The first two uses may be exchanged. */
    public static final int COMMUTES = 1 << 7;

    public static final int READS_FLAGS = 1 << 8;
    public static final int WRITES_FLAGS = 1 << 9;
    /** As cheap to repeat as a reload, and gives the same value anywhere, provided that it uses no virtual register. */
    public static final int REMATERIALIZABLE = 1 << 10;

    /** What a call of an unknown function may do. */
    public static final int OPAQUE = READS_MEMORY | WRITES_MEMORY | SIDE_EFFECTS;

    private Property() {}
}
