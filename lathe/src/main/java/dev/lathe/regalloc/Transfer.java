package dev.lathe.regalloc;

import dev.lathe.mir.Edge;
import org.jspecify.annotations.Nullable;

/**
 * A move that the code implies, between two variables or a variable and a fixed register.
 *
 * @param value the value that is moved, or that a fixed result becomes
 * @param source null if the value comes from a fixed register, or is made again
 * @param destination null if it goes to a fixed register
 * @param target the variable of the destination
 * @param position the boundary at which it happens, unless it happens on an edge
 */
record Transfer(
        int value,
        @Nullable Use source,
        @Nullable Use destination,
        @Nullable Variable target,
        int fixedRegister,
        int position,
        @Nullable Edge edge) {}
