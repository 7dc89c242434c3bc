package dev.lathe.ir;

/** What an {@code atomicrmw} does to the value in memory. */
public enum AtomicUpdate {
    XCHG,
    ADD,
    SUB,
    AND,
    NAND,
    OR,
    XOR,
    MAX,
    MIN,
    UMAX,
    UMIN,
    FADD,
    FSUB,
    FMAX,
    FMIN,
    FMAXIMUM,
    FMINIMUM,
    UINC_WRAP,
    UDEC_WRAP,
    USUB_COND,
    USUB_SAT
}
