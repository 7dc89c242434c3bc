package dev.lathe.target;

/** What is passed in place of an argument. */
public enum Reshaping {
    /** The argument itself. */
    NONE,
    /** The address of a copy, which the caller makes and the callee may change. */
    BY_REFERENCE,
    /** Each lane of a vector, as an argument of its own. */
    BY_LANES
}
