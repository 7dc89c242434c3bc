package dev.lathe.object;

import org.jspecify.annotations.Nullable;

/**
 * A name for an address, with what code must know to refer to it. How it is bound and where it lies is said where it is
 * defined.
 *
 * @param name one byte in each {@code char}; it starts with {@link #PRIVATE_PREFIX} if it stays out of the symbol table
 * @param direct whether it is sure to lie in the same linked image, so that code reaches it without the GOT or the PLT
 * @param mayBeNull whether it is weak and may stay undefined
 * @param alignment what its address is known to be a multiple of
 */
public record Symbol(String name, boolean direct, boolean mayBeNull, ThreadModel threadModel, long alignment) {
    public static final String PRIVATE_PREFIX = ".L";

    public Symbol(String name, boolean direct, boolean mayBeNull, ThreadModel threadModel) {
        this(name, direct, mayBeNull, threadModel, 1);
    }

    /** How code finds a thread-local variable. */
    public enum ThreadModel {
        NONE,
        GENERAL_DYNAMIC,
        LOCAL_DYNAMIC,
        INITIAL_EXEC,
        LOCAL_EXEC
    }

    /** A label that only this object file knows. */
    public static Symbol label(String name) {
        return new Symbol(PRIVATE_PREFIX + name, true, false, ThreadModel.NONE);
    }

    /** A routine or variable of the runtime library. */
    public static Symbol external(String name) {
        return new Symbol(name, false, false, ThreadModel.NONE);
    }

    /** Whether a distance from the code is sure to reach it. None reaches another image, or address zero. */
    public boolean isNear() {
        return direct && !mayBeNull;
    }

    /** Symbols of one name are one symbol, whatever each reference knows about it. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Symbol that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
