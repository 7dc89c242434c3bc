package dev.lathe.mir;

/** How far a function has come, which tells the verifier what must hold. */
public enum Stage {
    /** Generic instructions at any type. */
    GENERIC,
    /** The calling convention is applied, pointers are integers, and the target can select every instruction. */
    LEGAL,
    /** Only opcodes that {@link Operation#outlivesSelection outlive selection}; every register has a class. */
    SELECTED,
    /** Only physical registers, and no phis. */
    ALLOCATED,
    /** Prologue and epilogues are there, and no operand names a frame object. */
    FRAMED
}
