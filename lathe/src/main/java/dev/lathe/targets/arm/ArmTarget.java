package dev.lathe.targets.arm;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.target.AllocationSupport;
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

/** ARMv7 in the A32 instruction set, with one choice of features. */
public final class ArmTarget extends CpuTarget {
    private static final String LAYOUT = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";
    private static final List<String> ABIS = List.of("", "aapcs", "aapcs-linux");
    private static final Costs COSTS = new ArmCosts();
    private static final AllocationSupport ALLOCATION = new ArmAllocationSupport();

    private final ArmFeatures features;

    private ArmTarget(MachineChoice choice, ArmFeatures features) {
        super(
                choice,
                new Parts(
                        LAYOUT,
                        ArmFeatures.TABLE,
                        ArmRegisters.FILE,
                        ArmOpcodes.TABLE,
                        new ArmCallingConventions(features.hasNeon(), features.hardFloat()),
                        COSTS,
                        ALLOCATION,
                        new ArmFrameLowering(features),
                        new ArmEmitter(features.hardFloat())));
        this.features = features;
    }

    public static ArmTarget of(MachineChoice choice) {
        ArmFeatures.TABLE.checkProcessor(choice.processor());
        if (!ABIS.contains(choice.abi())) {
            throw new UnsupportedInputException(
                    null, "the ABI '" + choice.abi() + "' is not supported; Lathe has aapcs");
        }
        return new ArmTarget(choice, ArmFeatures.of(choice));
    }

    @Override
    protected CpuTarget variant(MachineChoice refined) {
        return new ArmTarget(refined, ArmFeatures.of(refined));
    }

    @Override
    protected Legality newLegality() {
        return ArmLegality.of(features);
    }

    @Override
    public Selector newSelector(PassContext context) {
        return new ArmRules(context);
    }

    @Override
    public AssemblyConstraints assemblyConstraints() {
        return new ArmAssemblyConstraints(features.unusableRegisters());
    }

    @Override
    public StackMapSupport stackMaps() {
        return new ArmStackMapSupport(emitter(), features.hasAllDoubles());
    }

    @Override
    public List<Pass> passes(Slot slot) {
        return switch (slot) {
            case BEFORE_ALLOCATION ->
                List.of(
                        new Pass("reuse-flags", 1, new ArmFlagReuse()::run),
                        new Pass("index-accesses", 1, new ArmIndexing()::run));
            case AFTER_LAYOUT ->
                List.of(
                        new Pass("merge-accesses", 1, ArmMultiples::run),
                        new Pass("pair-accesses", 1, new ArmPairing()::run),
                        new Pass("predicate", 1, ArmPredication::run),
                        new Pass("place-literals", 0, ArmIslands::run));
            default -> List.of();
        };
    }
}
