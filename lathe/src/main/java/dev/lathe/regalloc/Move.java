package dev.lathe.regalloc;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A move between two {@link Location}s, and a link in a list of them. */
final class Move {
    int destination;
    /** {@link Location#NOWHERE} if the recipe makes the value. */
    int source;

    final @Nullable Instruction recipe;
    /** How much a move between registers must carry. A slot is always moved whole. */
    final int bytes;
    /** The registers that can hold the value on its way. */
    final RegisterClass registerClass;

    @Nullable
    Move next;

    Move(int destination, int source, @Nullable Instruction recipe, int bytes, RegisterClass registerClass) {
        this.destination = destination;
        this.source = source;
        this.recipe = source == Location.NOWHERE ? Objects.requireNonNull(recipe) : null;
        this.bytes = bytes;
        this.registerClass = registerClass;
    }

    /** The same value between two other places. */
    Move between(int otherDestination, int otherSource) {
        return new Move(otherDestination, otherSource, recipe, bytes, registerClass);
    }

    /** An undefined value takes no instruction to make. */
    boolean takesCode() {
        return recipe == null || recipe.operation() != Operation.UNDEFINED;
    }

    static int countCode(@Nullable Move first) {
        int count = 0;
        for (Move move = first; move != null; move = move.next) {
            count += move.takesCode() ? 1 : 0;
        }
        return count;
    }
}
