package dev.lathe.targets.aarch64;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.RelocationRules;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.CpuTarget;
import dev.lathe.target.Legality;
import dev.lathe.target.MachineChoice;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Selector;
import dev.lathe.target.StackMapSupport;
import java.util.List;

/** Armv8-A with Advanced SIMD, and one set of further extensions. */
public final class Aarch64Target extends CpuTarget {
    private static final String LAYOUT =
            "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32";

    private final Aarch64Features features;

    private Aarch64Target(MachineChoice choice, Aarch64Features features) {
        super(
                choice,
                new Parts(
                        LAYOUT,
                        Aarch64Features.TABLE,
                        Aarch64Registers.FILE,
                        Aarch64Opcodes.TABLE,
                        new Aarch64CallingConventions(),
                        new Aarch64Costs(),
                        new Aarch64AllocationSupport(),
                        new Aarch64FrameLowering(features.reservedRegisters()),
                        new Aarch64Emitter()));
        this.features = features;
    }

    public static Aarch64Target of(MachineChoice choice) {
        Aarch64Features.TABLE.checkProcessor(choice.processor());
        if (choice.triple().endsWith("ilp32")) {
            throw new UnsupportedInputException(
                    null, "the target '" + choice.triple() + "' is not supported: pointers have 64 bits");
        }
        return new Aarch64Target(choice, Aarch64Features.of(choice));
    }

    Aarch64Features features() {
        return features;
    }

    @Override
    protected CpuTarget variant(MachineChoice refined) {
        return new Aarch64Target(refined, Aarch64Features.of(refined));
    }

    @Override
    protected Legality newLegality() {
        return Aarch64Legality.of(features);
    }

    @Override
    public Selector newSelector(PassContext context) {
        return new Aarch64Rules(context);
    }

    @Override
    public AssemblyConstraints assemblyConstraints() {
        return new Aarch64AssemblyConstraints();
    }

    @Override
    public RelocationRules relocationRules() {
        return new Aarch64RelocationRules();
    }

    @Override
    public StackMapSupport stackMaps() {
        return new Aarch64StackMapSupport(emitter());
    }

    @Override
    public List<Pass> passes(Slot slot) {
        return switch (slot) {
            case BEFORE_SELECTION -> List.of(new Pass("keep-in-simd", 1, Aarch64SimdIntegers::run));
            case BEFORE_ALLOCATION ->
                List.of(
                        new Pass("reuse-flags", 1, Aarch64FlagReuse::runOn),
                        new Pass("pair-accesses", 1, new Aarch64Accesses.Pairing()::run),
                        new Pass("index-accesses", 1, new Aarch64Accesses.Indexing()::run));
            case AFTER_ALLOCATION -> List.of();
            case AFTER_LAYOUT ->
                List.of(
                        new Pass("pair-accesses-again", 1, new Aarch64Accesses.Pairing()::run),
                        new Pass("mark-branch-targets", 0, Aarch64BranchProtection::run),
                        new Pass("far-branches", 0, Aarch64FarBranches::run));
        };
    }
}
