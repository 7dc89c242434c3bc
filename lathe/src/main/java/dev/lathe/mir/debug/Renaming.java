package dev.lathe.mir.debug;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.support.IntList;
import dev.lathe.support.IntTrie;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Follows variables through a pass that copies code, after which one value of the source is several registers: each block
 * must be told its own. It serves for one pass, in which no register is replaced everywhere.
 */
public final class Renaming {
    /** How many blocks a value is followed into. */
    private static final int MOST_BLOCKS = 200;

    private final DebugTrail trail;
    private final SourceVariables variables;
    /** By register, the numbers of the assignments that need it. */
    private final Map<Integer, IntList> users = new HashMap<>();
    /** What an assignment, in the high half, has become for a register, in the low. */
    private final Map<Long, Integer> renamed = new HashMap<>();

    private Renaming(DebugTrail trail) {
        this.trail = trail;
        variables = trail.variables();
        for (int number = 1; number <= variables.assignmentCount(); number++) {
            enter(number);
        }
    }

    /** Null if the function has no variables. */
    public static @Nullable Renaming of(MachineFunction function) {
        DebugTrail trail = function.debugTrail();
        return trail == null || trail.variables().assignmentCount() == 0 ? null : new Renaming(trail);
    }

    private void enter(int number) {
        for (Quantity operand : variables.assignment(number).operands()) {
            if (operand instanceof Quantity.Held held) {
                users.computeIfAbsent(trail.lineage().current(held.register()), _ -> new IntList(2))
                        .add(number);
            }
        }
    }

    /** In a copy of a block, another register stands for one of the original. */
    public void substitute(Block copy, int register, int substitute) {
        trail.lineage().noteAmbiguous(register);
        IntList assignments = users.get(register);
        if (assignments != null) {
            rename(copy, assignments, register, substitute);
        }
    }

    /**
     * A block that defines a register has got a twin, so that the register stands for its value only in some of the
     * blocks that follow. Wherever it cannot be told what does, variables lose the value.
     *
     * @param atStart the register that has the value when a block starts, where that is known, and else 0
     */
    public void fork(Block original, int register, Block copy, int substitute, ToIntFunction<Block> atStart) {
        trail.lineage().noteAmbiguous(register);
        IntList assignments = users.remove(register);
        if (assignments == null) {
            return;
        }
        Map<Block, Integer> values = new HashMap<>(Map.of(original, register, copy, substitute));
        List<Block> reached = new ArrayList<>(List.of(original, copy));
        for (int next = 0; next < Math.min(reached.size(), MOST_BLOCKS); next++) {
            Block block = reached.get(next);
            int value = Objects.requireNonNull(values.get(block));
            rename(block, assignments, register, value);
            for (int index = 0; index < block.successorCount(); index++) {
                Block successor = block.successor(index);
                int arriving = successor.predecessorCount() == 1 ? value : atStart.applyAsInt(successor);
                if (arriving != Operand.NO_REGISTER && values.putIfAbsent(successor, arriving) == null) {
                    reached.add(successor);
                }
            }
        }
        for (int index = 0; index < assignments.size(); index++) {
            int number = assignments.get(index);
            variables.replace(number, variables.assignment(number).withOperands(List.of(Quantity.Unknown.VALUE)));
        }
    }

    private void rename(Block block, IntList assignments, int register, int substitute) {
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            SourcePoint point = trail.point(cursor.location());
            IntTrie current = point.assignments();
            for (int index = assignments.size() - 1; current != null && index >= 0; index--) {
                int number = assignments.get(index);
                int part = variables.assignment(number).part().number();
                if (current.get(part) == number) {
                    current = current.with(part, renamed(number, register, substitute));
                }
            }
            if (current != point.assignments()) {
                cursor.setLocation(trail.add(point.withAssignments(current)));
            }
        }
    }

    private int renamed(int number, int register, int substitute) {
        return renamed.computeIfAbsent((long) number << Integer.SIZE | substitute, _ -> {
            Assignment assignment = variables.assignment(number);
            List<Quantity> operands = new ArrayList<>(assignment.operands());
            operands.replaceAll(operand ->
                    operand instanceof Quantity.Held held && trail.lineage().current(held.register()) == register
                            ? new Quantity.Held(substitute, held.bits())
                            : operand);
            int added = variables.add(assignment.withOperands(operands));
            enter(added);
            return added;
        });
    }
}
