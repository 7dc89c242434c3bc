package dev.lathe.translate;

import dev.lathe.analysis.ForwardFlow;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.debug.Assignment;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.Quantity;
import dev.lathe.mir.debug.SourceVariables;
import dev.lathe.mir.debug.VariablePart;
import dev.lathe.support.IntList;
import dev.lathe.support.IntTrie;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out which assignment each variable of the source has at each point. It takes notes while a function is
 * translated, and then follows them along the edges: where paths with different assignments meet, a variable has none,
 * unless a phi there merges exactly those.
 */
final class VariableFlow implements ForwardFlow.Step {
    /** In a note, in place of the number of a part. */
    private static final int POINT = -1;

    /** A phi that is found for a variable may be an input of the next. */
    private static final int MOST_ROUNDS = 4;
    /** Each variable that a join loses is tried on this many of its phis. */
    private static final int MOST_PHIS = 64;

    final DebugTrail trail;
    private final Builder builder;
    private final SourceVariables variables;
    /** Equal assignments get one number, so that they survive where paths meet. */
    private final Map<Assignment, Integer> numbers = new HashMap<>();
    /** By block id, pairs: a part and its assignment, or {@link #POINT} and a location. */
    private final List<IntList> notes = new ArrayList<>();

    private final Set<Assignment> inferred = new HashSet<>();
    private boolean fillsPoints;

    private VariableFlow(DebugTrail trail, Builder builder) {
        this.trail = trail;
        this.builder = builder;
        this.variables = trail.variables();
    }

    /** Gives the builder's function its trail, or null if it has no debug information. */
    static @Nullable VariableFlow of(IrFunction source, Builder builder, Target target) {
        Metadata.Node subprogram = DebugFields.subprogramOf(source);
        if (subprogram == null) {
            return null;
        }
        DebugTrail trail = new DebugTrail(builder.function(), subprogram, !(target instanceof GpuTarget));
        builder.function().setDebugTrail(trail);
        return new VariableFlow(trail, builder);
    }

    /** Says that the source is at this location when control is where the builder is. */
    void pass(int location) {
        note(POINT, location);
    }

    void assign(Assignment assignment) {
        note(assignment.part().number(), numberOf(assignment));
    }

    /** A constant or an address does not depend on its register. */
    Quantity quantityIn(int register) {
        Quantity held = new Quantity.Held(register, builder.type(register).bits());
        return builder.function().registers().isLeaf(register) ? trail.lineage().trace(held) : held;
    }

    private int numberOf(Assignment assignment) {
        Integer number = numbers.get(assignment);
        if (number == null) {
            number = variables.add(assignment);
            numbers.put(assignment, number);
        }
        return number;
    }

    /** Leaves a part to its home, if it has one. */
    void clear(VariablePart part) {
        note(part.number(), 0);
    }

    private void note(int first, int second) {
        IntList list = notesOf(builder.block());
        list.add(first);
        list.add(second);
    }

    private IntList notesOf(Block block) {
        while (notes.size() <= block.id()) {
            notes.add(new IntList());
        }
        return notes.get(block.id());
    }

    /** Gives each point its assignments, once all edges are there. */
    void finish() {
        if (variables.assignmentCount() == 0) {
            return;
        }
        IntTrie nothing = IntTrie.ofZeros(variables.parts().size());
        IntTrie[] onEntry = ForwardFlow.solve(builder.function(), nothing, this);
        for (int round = 0; round < MOST_ROUNDS && findPhis(onEntry); round++) {
            onEntry = ForwardFlow.solve(builder.function(), nothing, this);
        }
        fillsPoints = true;
        for (Block block : builder.function().blocks()) {
            across(block, onEntry[block.id()]);
        }
    }

    /** An optimizer leaves no record for many of the phis that it makes. Tells whether it has found any such. */
    private boolean findPhis(IntTrie[] onEntry) {
        IntTrie[] onExit = new IntTrie[onEntry.length];
        for (Block block : builder.function().blocks()) {
            onExit[block.id()] = across(block, onEntry[block.id()]);
        }
        boolean found = false;
        IntList lost = new IntList();
        for (Block block : builder.function().blocks()) {
            if (block.hasPhis() && block.predecessorCount() > 1) {
                onExit[block.predecessor(0).id()].addDifferences(onEntry[block.id()], lost);
            }
            while (!lost.isEmpty()) {
                int part = lost.removeLast();
                found |= onExit[block.id()].get(part) == 0 && findPhi(block, part, onExit);
            }
        }
        return found;
    }

    private boolean findPhi(Block block, int part, IntTrie[] onExit) {
        int first = onExit[block.predecessor(0).id()].get(part);
        Instruction phi = block.first();
        for (int tried = 0; first != 0 && phi != null && phi.isPhi() && tried < MOST_PHIS; tried++, phi = phi.next()) {
            Assignment model = variables.assignment(first);
            if (merges(phi, model, onExit)) {
                return assignFirst(block, model.withOperands(List.of(quantityIn(phi.result()))));
            }
        }
        return false;
    }

    private boolean merges(Instruction phi, Assignment model, IntTrie[] onExit) {
        for (int index = 0; index < phi.block().predecessorCount(); index++) {
            int number =
                    onExit[phi.block().predecessor(index).id()].get(model.part().number());
            if (number == 0
                    || !variables
                            .assignment(number)
                            .equals(model.withOperands(List.of(quantityIn(phi.register(1 + index)))))) {
                return false;
            }
        }
        return true;
    }

    /** Tells whether that is news. */
    private boolean assignFirst(Block block, Assignment assignment) {
        if (!inferred.add(assignment)) {
            return false;
        }
        IntList list = new IntList();
        list.add(assignment.part().number());
        list.add(numberOf(assignment));
        IntList later = notesOf(block);
        for (int index = 0; index < later.size(); index++) {
            list.add(later.get(index));
        }
        notes.set(block.id(), list);
        return true;
    }

    @Override
    public IntTrie across(Block block, IntTrie before) {
        IntTrie assignments = before;
        IntList list = notesOf(block);
        for (int index = 0; index < list.size(); index += 2) {
            int second = list.get(index + 1);
            if (list.get(index) != POINT) {
                assignments = with(assignments, variables.parts().get(list.get(index)), second);
            } else if (fillsPoints) {
                trail.replace(second, trail.point(second).withAssignments(assignments));
            }
        }
        return assignments;
    }

    private static IntTrie with(IntTrie before, VariablePart part, int assignment) {
        IntTrie after = before.with(part.number(), assignment);
        List<VariablePart> siblings = part.variable().parts();
        for (int index = 0; index < siblings.size(); index++) {
            VariablePart sibling = siblings.get(index);
            if (sibling != part && sibling.overlaps(part)) {
                after = after.with(sibling.number(), 0);
            }
        }
        return after;
    }
}
