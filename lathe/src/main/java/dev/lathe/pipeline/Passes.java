package dev.lathe.pipeline;

import dev.lathe.emit.BlockLayout;
import dev.lathe.frame.FrameLayout;
import dev.lathe.legalize.Legalizer;
import dev.lathe.legalize.calls.CallLowering;
import dev.lathe.optimize.CommonSubexpressions;
import dev.lathe.optimize.Copies;
import dev.lathe.optimize.DeadCode;
import dev.lathe.optimize.Hoisting;
import dev.lathe.regalloc.RegisterAllocator;
import dev.lathe.select.InstructionSelection;
import dev.lathe.target.Pass;
import dev.lathe.target.Target;
import dev.lathe.translate.SwitchLowering;
import java.util.ArrayList;
import java.util.List;

/** The pipeline: every pass that a function goes through between translation and emission, in order. */
public final class Passes {
    private Passes() {}

    /** The passes for a machine. Each runs on the functions whose level is at least its own. */
    public static List<Pass> of(Target target) {
        List<Pass> passes = new ArrayList<>();
        passes.add(new Pass("lower-switches", 0, SwitchLowering::run));
        passes.add(new Pass("lower-calls", 0, CallLowering::run));
        passes.add(new Pass("legalize", 0, Legalizer::run));
        passes.addAll(target.passes(Target.Slot.BEFORE_SELECTION));
        passes.add(new Pass("select", 0, InstructionSelection::run));
        passes.add(new Pass("copies", 1, Copies::run));
        passes.add(new Pass("hoist-selected", 1, Hoisting::run));
        passes.add(new Pass("cse-selected", 1, CommonSubexpressions::run));
        passes.add(new Pass("dead-code-selected", 1, DeadCode::run));
        passes.addAll(target.passes(Target.Slot.BEFORE_ALLOCATION));
        passes.add(new Pass("allocate-registers", 0, RegisterAllocator::run));
        passes.addAll(target.passes(Target.Slot.AFTER_ALLOCATION));
        passes.add(new Pass("lay-out-frame", 0, FrameLayout::run));
        passes.add(new Pass("lay-out-blocks", 0, BlockLayout::run));
        passes.addAll(target.passes(Target.Slot.AFTER_LAYOUT));
        return List.copyOf(passes);
    }
}
