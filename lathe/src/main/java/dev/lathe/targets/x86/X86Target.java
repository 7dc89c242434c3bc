package dev.lathe.targets.x86;

import dev.lathe.object.RelocationRules;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.Costs;
import dev.lathe.target.CpuTarget;
import dev.lathe.target.Legality;
import dev.lathe.target.MachineChoice;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Selector;
import dev.lathe.target.StackMapSupport;
import java.util.List;

/** x86-64 with one set of features. */
public final class X86Target extends CpuTarget {
    private static final String LAYOUT =
            "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

    private static final Costs COSTS = new X86Costs();
    private static final Pass EXPAND_PSEUDOS = new Pass("x86-expand-pseudos", 0, X86PseudoExpansion::run);
    private static final List<Pass> BEFORE_ALLOCATION = List.of(
            new Pass("x86-fold-literals", 1, X86LiteralFolding::run),
            new Pass("x86-reuse-flags", 1, X86FlagReuse::run));
    private static final List<Pass> AFTER_ALLOCATION = List.of(EXPAND_PSEUDOS);
    private static final List<Pass> AFTER_ALLOCATION_WITH_AVX =
            List.of(EXPAND_PSEUDOS, new Pass("x86-zero-upper-halves", 0, X86UpperZeroing::run));
    private static final List<Pass> AFTER_LAYOUT = List.of(
            new Pass("x86-shorten", 1, X86Shortening::run),
            new Pass("x86-mark-branch-targets", 0, X86BranchProtection::run));

    private final X86Features features;

    private X86Target(MachineChoice choice, X86Features features) {
        super(
                choice,
                new Parts(
                        LAYOUT,
                        X86Features.TABLE,
                        X86Registers.FILE,
                        X86Opcodes.TABLE,
                        new X86CallingConventions(features),
                        COSTS,
                        new X86AllocationSupport(features),
                        new X86FrameLowering(features),
                        new X86Emitter(features)));
        this.features = features;
    }

    /** The machine for {@code -mcpu} and {@code -mattr}, either of which may be empty. As in llc, no flag changes its ABI. */
    public static X86Target of(String processor, String features) {
        X86Features.TABLE.checkProcessor(processor);
        MachineChoice choice = new MachineChoice("x86_64-unknown-linux-gnu", processor, features, "", "");
        return new X86Target(choice, X86Features.of(choice));
    }

    X86Features features() {
        return features;
    }

    @Override
    protected CpuTarget variant(MachineChoice refined) {
        return new X86Target(refined, X86Features.of(refined));
    }

    @Override
    protected Legality newLegality() {
        return X86Legality.of(features);
    }

    @Override
    public Selector newSelector(PassContext context) {
        return new X86Rules(context);
    }

    @Override
    public AssemblyConstraints assemblyConstraints() {
        return new X86AssemblyConstraints(features);
    }

    @Override
    public RelocationRules relocationRules() {
        return new X86RelocationRules();
    }

    @Override
    public StackMapSupport stackMaps() {
        return new X86StackMapSupport(emitter());
    }

    @Override
    public List<Pass> passes(Slot slot) {
        return switch (slot) {
            case BEFORE_ALLOCATION -> BEFORE_ALLOCATION;
            case AFTER_ALLOCATION -> features.has(X86Feature.AVX) ? AFTER_ALLOCATION_WITH_AVX : AFTER_ALLOCATION;
            case AFTER_LAYOUT -> AFTER_LAYOUT;
            case BEFORE_SELECTION -> List.of();
        };
    }
}
