package dev.lathe.pipeline;

import dev.lathe.emit.BlockLayout;
import dev.lathe.emit.LiveOuts;
import dev.lathe.frame.FrameLayout;
import dev.lathe.legalize.Legalizer;
import dev.lathe.legalize.calls.CallLowering;
import dev.lathe.legalize.calls.LibraryTailCalls;
import dev.lathe.optimize.BranchSplitting;
import dev.lathe.optimize.Cleanup;
import dev.lathe.optimize.Combiner;
import dev.lathe.optimize.CommonSubexpressions;
import dev.lathe.optimize.ControlFlowSimplification;
import dev.lathe.optimize.DeadCode;
import dev.lathe.optimize.DeadStores;
import dev.lathe.optimize.Hoisting;
import dev.lathe.optimize.InductionWidening;
import dev.lathe.optimize.JumpThreading;
import dev.lathe.optimize.LoadPromotion;
import dev.lathe.optimize.LoopRotation;
import dev.lathe.optimize.LoopUnrolling;
import dev.lathe.optimize.MemoryComparisons;
import dev.lathe.optimize.SelectExpansion;
import dev.lathe.optimize.SelectFormation;
import dev.lathe.optimize.Sinking;
import dev.lathe.optimize.SlotPromotion;
import dev.lathe.optimize.StoreMerging;
import dev.lathe.optimize.StrengthReduction;
import dev.lathe.optimize.ValueNumbering;
import dev.lathe.regalloc.RegisterAllocator;
import dev.lathe.schedule.UpdateSinking;
import dev.lathe.select.InstructionSelection;
import dev.lathe.simt.AddressCasts;
import dev.lathe.simt.AddressSpaceInference;
import dev.lathe.simt.ConstantOffsets;
import dev.lathe.simt.GpuLimits;
import dev.lathe.simt.InvariantLoads;
import dev.lathe.simt.PortableExpansion;
import dev.lathe.simt.WideAccesses;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import dev.lathe.target.VirtualTarget;
import dev.lathe.translate.SwitchLowering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The pipeline: every pass that a function goes through between translation and emission, in order. */
public final class Passes {
    private Passes() {}

    /** A pass that finds next to nothing in a function that comes from an optimizer, and so is skipped there. */
    private static Pass forRawInput(String name, Consumer<PassContext> action) {
        return new Pass(name, 1, context -> {
            if (Cleanup.isRaw(context.function())) {
                action.accept(context);
            }
        });
    }

    /** The passes for a machine. Each runs on the functions whose level is at least its own. */
    public static List<Pass> of(Target target) {
        List<Pass> passes = new ArrayList<>();
        boolean isGpu = target instanceof GpuTarget;
        if (isGpu) {
            passes.add(new Pass("check-gpu-limits", 0, GpuLimits::run));
            passes.add(new Pass("expand-portable-intrinsics", 0, PortableExpansion::run));
            passes.add(forRawInput("infer-address-spaces-early", AddressSpaceInference::run));
        }
        addOptimizer(passes, isGpu);
        if (target instanceof GpuTarget gpu) {
            passes.add(new Pass("lower-address-casts", 0, AddressCasts::run));
            passes.addAll(gpu.beforeCallLowering());
        }
        addSelection(passes, target);
        addAllocation(passes, target);
        return List.copyOf(passes);
    }

    /** A GPU has no passes that add branches or lead around joins, since those change where its threads meet. */
    private static void addOptimizer(List<Pass> passes, boolean isGpu) {
        passes.add(new Pass("combine", 1, Combiner::run));
        passes.add(forRawInput("promote-slots", SlotPromotion::run));
        passes.add(forRawInput("simplify-control-flow", ControlFlowSimplification::run));
        addIf(!isGpu, passes, forRawInput("thread-jumps", JumpThreading::run));
        passes.add(forRawInput("rotate-loops", LoopRotation::run));
        passes.add(forRawInput("number-values", ValueNumbering::run));
        addIf(!isGpu, passes, forRawInput("thread-jumps-again", JumpThreading::run));
        passes.add(forRawInput("form-selects", SelectFormation::run));
        passes.add(forRawInput("unroll-loops", LoopUnrolling::run));
        addIf(!isGpu, passes, forRawInput("widen-counters", InductionWidening::run));
        passes.add(new Pass("expand-comparisons", 1, MemoryComparisons::run));
        if (isGpu) {
            passes.add(new Pass("infer-address-spaces", 0, AddressSpaceInference::run));
            passes.add(new Pass("mark-invariant-loads", 1, InvariantLoads::run));
            passes.add(new Pass("split-offsets", 1, ConstantOffsets::run));
            passes.add(new Pass("cse-addresses", 1, CommonSubexpressions::run));
            passes.add(new Pass("dead-addresses", 1, DeadCode::run));
        }
        passes.add(new Pass("hoist", 1, Hoisting::run));
        passes.add(forRawInput("promote-loads", LoadPromotion::run));
        passes.add(new Pass("reduce-strength", 1, StrengthReduction::run));
        passes.add(forRawInput("dead-stores", DeadStores::run));
        passes.add(new Pass("merge-stores", 1, StoreMerging::run));
        addIf(isGpu, passes, new Pass("widen-accesses", 1, WideAccesses::run));
        passes.add(forRawInput("dead-code", DeadCode::run));
        addIf(!isGpu, passes, new Pass("expand-selects", 1, SelectExpansion::run));
        addIf(!isGpu, passes, new Pass("split-branches", 1, BranchSplitting::run));
        passes.add(new Pass("lower-switches", 0, SwitchLowering::run));
        passes.add(new Pass("sink", 1, Sinking::run));
    }

    private static void addSelection(List<Pass> passes, Target target) {
        addIf(!(target instanceof VirtualTarget), passes, new Pass("lower-calls", 0, CallLowering::run));
        passes.add(new Pass("legalize", 0, Legalizer::run));
        passes.add(new Pass("combine-legal", 1, Combiner::run));
        addIf(!(target instanceof GpuTarget), passes, new Pass("library-tail-calls", 1, LibraryTailCalls::run));
        passes.addAll(target.passes(Target.Slot.BEFORE_SELECTION));
        passes.add(new Pass("select", 0, InstructionSelection::run));
        if (target instanceof GpuTarget gpu) {
            passes.addAll(gpu.afterSelection());
        }
        passes.add(new Pass("hoist-selected", 1, Hoisting::run));
        passes.add(new Pass("cse-selected", 1, CommonSubexpressions::run));
        passes.add(new Pass("dead-code-selected", 1, DeadCode::run));
        passes.addAll(target.passes(Target.Slot.BEFORE_ALLOCATION));
    }

    private static void addAllocation(List<Pass> passes, Target target) {
        if (!(target instanceof VirtualTarget)) {
            passes.add(new Pass("sink-updates", 1, UpdateSinking::run));
            passes.add(new Pass("allocate-registers", 0, RegisterAllocator::run));
            passes.addAll(target.passes(Target.Slot.AFTER_ALLOCATION));
            passes.add(new Pass("lay-out-frame", 0, FrameLayout::run));
            passes.add(new Pass("lay-out-blocks", 0, BlockLayout::run));
            passes.addAll(target.passes(Target.Slot.AFTER_LAYOUT));
            passes.add(new Pass("find-live-outs", 0, LiveOuts::run));
        }
    }

    private static void addIf(boolean condition, List<Pass> passes, Pass pass) {
        if (condition) {
            passes.add(pass);
        }
    }
}
