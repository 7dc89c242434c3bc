package dev.lathe.target;

/** The address spaces of a GPU, which both vendors number alike. */
public final class AddressSpace {
    /** Has a window on each of the others. */
    public static final int GENERIC = 0;

    /** The device's memory. */
    public static final int GLOBAL = 1;

    /** The memory of a group of threads. */
    public static final int SHARED = 3;

    /** Does not change while a kernel runs. */
    public static final int CONSTANT = 4;

    /** A thread's stack. */
    public static final int PRIVATE = 5;

    private AddressSpace() {}

    /** Whether no byte lies in both spaces. */
    public static boolean areDisjoint(int first, int second) {
        boolean oneIsOnItsOwn = first == SHARED || first == PRIVATE || second == SHARED || second == PRIVATE;
        return first != second && isSpecific(first) && isSpecific(second) && oneIsOnItsOwn;
    }

    /** Whether it is one of the four spaces that the generic one has windows on. */
    public static boolean isSpecific(int space) {
        return space == GLOBAL || space == SHARED || space == CONSTANT || space == PRIVATE;
    }
}
