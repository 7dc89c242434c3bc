package dev.lathe.mir;

import java.util.List;

/**
 * Which exceptions a {@link Operation#LANDING_PAD} takes.
 *
 * @param clauses in the order that the personality routine tries them
 */
public record Handlers(boolean cleanup, List<Clause> clauses) implements Attachment {
    /**
     * A catch of one type, or a filter of any number.
     *
     * @param typeIds as {@link MachineFunction#typeId} gives them
     */
    public record Clause(boolean filter, List<Integer> typeIds) {}
}
