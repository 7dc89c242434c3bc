package dev.lathe.translate;

import dev.lathe.analysis.ForwardFlow;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.debug.Assignment;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.SourceVariables;
import dev.lathe.mir.debug.VariablePart;
import dev.lathe.support.IntList;
import dev.lathe.support.IntTrie;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out which assignment each variable of the source has at each point. It takes notes while a function is
 * translated, and then follows them along the edges: where paths with different assignments meet, a variable has none.
 */
final class VariableFlow implements ForwardFlow.Step {
    /** In a note, in place of the number of a part. */
    private static final int POINT = -1;

    final DebugTrail trail;
    private final Builder builder;
    private final SourceVariables variables;
    /** Equal assignments get one number, so that they survive where paths meet. */
    private final Map<Assignment, Integer> numbers = new HashMap<>();
    /** By block id, pairs: a part and its assignment, or {@link #POINT} and a location. */
    private final List<@Nullable IntList> notes = new ArrayList<>();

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
        Integer number = numbers.get(assignment);
        if (number == null) {
            number = variables.add(assignment);
            numbers.put(assignment, number);
        }
        note(assignment.part().number(), number);
    }

    /** Leaves a part to its home, if it has one. */
    void clear(VariablePart part) {
        note(part.number(), 0);
    }

    private void note(int first, int second) {
        int block = builder.block().id();
        while (notes.size() <= block) {
            notes.add(null);
        }
        IntList list = notes.get(block);
        if (list == null) {
            list = new IntList();
            notes.set(block, list);
        }
        list.add(first);
        list.add(second);
    }

    /** Gives each point its assignments, once all edges are there. */
    void finish() {
        if (variables.assignmentCount() == 0) {
            return;
        }
        IntTrie nothing = IntTrie.ofZeros(variables.parts().size());
        IntTrie[] onEntry = ForwardFlow.solve(builder.function(), nothing, this);
        fillsPoints = true;
        for (Block block : builder.function().blocks()) {
            across(block, onEntry[block.id()]);
        }
    }

    @Override
    public IntTrie across(Block block, IntTrie before) {
        IntTrie assignments = before;
        IntList list = block.id() < notes.size() ? notes.get(block.id()) : null;
        for (int index = 0; list != null && index < list.size(); index += 2) {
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
