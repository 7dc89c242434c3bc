package dev.lathe.verify;

import dev.lathe.mir.Instruction;
import org.jspecify.annotations.Nullable;

/** A broken rule, and where. */
final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Instruction instruction;

    Violation(@Nullable Instruction instruction, String rule) {
        super(rule);
        this.instruction = instruction;
    }

    static void require(boolean holds, @Nullable Instruction instruction, String rule) {
        if (!holds) {
            throw new Violation(instruction, rule);
        }
    }

    @Nullable
    Instruction instruction() {
        return instruction;
    }
}
