package dev.lathe.regalloc;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Leaves an interval at home. A use that cannot reach it there gets an interval of its own, as short as can be. */
final class Spiller {
    private final RegisterTable registers;
    private final AllocationSupport support;
    private final Timeline timeline;
    /** The instructions, by position, that already have an operand folded. */
    private final BitSet folded = new BitSet();

    Spiller(PassContext context, Timeline timeline) {
        this.registers = context.function().registers();
        this.support = context.target().allocation();
        this.timeline = timeline;
    }

    /** Whether two virtual registers of a copy are alike enough for a load or a store to stand for it. */
    static boolean canFoldCopy(RegisterTable registers, Instruction copy) {
        return Operand.isVirtual(copy.operand(0))
                && copy.operand(1) == Operand.use(copy.register(1))
                && registers
                                .file()
                                .common(
                                        Preparation.classOf(registers, copy.result()),
                                        Preparation.classOf(registers, copy.register(1)))
                        != null;
    }

    List<Interval> spill(Interval interval) {
        interval.variable.isSplit = true;
        List<Interval> minimals = new ArrayList<>();
        Use[] uses = interval.uses;
        int end;
        for (int first = 0; first < uses.length; first = end) {
            int to = uses[first].to;
            for (end = first + 1; end < uses.length && uses[end].from < to; end++) {
                to = Math.max(to, uses[end].to);
            }
            if (canStayHome(interval.variable, uses, first, end)) {
                for (int index = first; index < end; index++) {
                    uses[index].interval = null;
                }
            } else {
                int[] range = {uses[first].from, to};
                Interval minimal = new Interval(interval.variable, range, Arrays.copyOfRange(uses, first, end));
                minimal.scope = Interval.Scope.MINIMAL;
                minimal.generation = interval.generation + 1;
                minimal.weight = Float.POSITIVE_INFINITY;
                minimals.add(minimal);
            }
        }
        return minimals;
    }

    /** The uses overlap, so they share their fate. */
    private boolean canStayHome(Variable variable, Use[] uses, int first, int end) {
        if (end == first + 1 && uses[first].memory == Use.Memory.IF_FOLDED) {
            return fold(variable, uses[first]);
        }
        for (int index = first; index < end; index++) {
            if (uses[index].memory != Use.Memory.ALWAYS) {
                return false;
            }
        }
        return true;
    }

    private boolean fold(Variable variable, Use use) {
        if (variable.recipe != null && use.kind == Use.Kind.WRITE) {
            return true;
        }
        int index = use.from / Timeline.STEP;
        if (folded.get(index) || !canFold(variable, use, Objects.requireNonNull(timeline.instructionAt(use.from)))) {
            return false;
        }
        folded.set(index);
        return true;
    }

    private boolean canFold(Variable variable, Use use, Instruction instruction) {
        Instruction recipe = variable.recipe;
        if (instruction.operation() != Operation.TARGET) {
            return recipe == null && instruction.isCopy() && canFoldCopy(registers, instruction);
        }
        if (recipe != null) {
            return recipe.has(Property.READS_MEMORY) && support.canFoldLoad(instruction, use.operand, recipe);
        }
        // A value that must be copied anyway is better copied to a register, changed there, and stored.
        boolean isCopiedFirst = use.kind == Use.Kind.UPDATE && use.partner != null;
        return !isCopiedFirst && support.canFoldSlot(instruction, use.operand, variable.slotBytes());
    }
}
