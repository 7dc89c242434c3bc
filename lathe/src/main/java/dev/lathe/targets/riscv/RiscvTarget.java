package dev.lathe.targets.riscv;

import dev.lathe.target.AllocationSupport;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Costs;
import dev.lathe.target.CpuTarget;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.Legality;
import dev.lathe.target.MachineChoice;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Selector;
import dev.lathe.target.StackMapSupport;
import java.util.List;

/** RV64GC with one set of further extensions. */
public final class RiscvTarget extends CpuTarget {
    private static final String LAYOUT = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";

    private static final List<String> OTHER_ABIS = List.of("lp64", "lp64e", "lp64f");
    private static final List<Pass> BEFORE_ALLOCATION =
            List.of(new Pass("riscv-fold-symbols", 1, RiscvSymbolFolding::run));
    private static final Costs COSTS = new RiscvCosts();
    private static final CallingConventions CONVENTIONS = new RiscvCallingConventions();
    private static final FrameLowering FRAMES = new RiscvFrameLowering();
    private static final AllocationSupport ALLOCATION = new RiscvAllocationSupport();

    private final RiscvFeatures features;

    private RiscvTarget(MachineChoice choice, RiscvFeatures features) {
        super(
                choice,
                new Parts(
                        LAYOUT,
                        RiscvFeatures.TABLE,
                        RiscvRegisters.FILE,
                        RiscvOpcodes.TABLE,
                        CONVENTIONS,
                        COSTS,
                        ALLOCATION,
                        FRAMES,
                        new RiscvEmitter(features, false)));
        this.features = features;
    }

    public static RiscvTarget of(MachineChoice choice) {
        RiscvFeatures.TABLE.checkProcessor(choice.processor());
        if (OTHER_ABIS.contains(choice.abi())) {
            throw RiscvEmitter.unsupportedAbi(choice.abi());
        }
        return new RiscvTarget(choice, RiscvFeatures.of(choice));
    }

    /** As in llc, a name that is no ABI of this architecture is ignored, and so is {@code -float-abi}. */
    @Override
    public List<String> warnings() {
        List<String> warnings = super.warnings();
        if (!choice().abi().isEmpty() && !choice().abi().equals(RiscvEmitter.ABI)) {
            warnings.add("the ABI '" + choice().abi() + "' is unknown, and ignored");
        }
        return warnings;
    }

    RiscvFeatures features() {
        return features;
    }

    /** Here that model asks for addresses relative to the program counter, and rustc always chooses it. */
    @Override
    public boolean meetsMediumCodeModel() {
        return true;
    }

    @Override
    protected CpuTarget variant(MachineChoice refined) {
        return new RiscvTarget(refined, RiscvFeatures.of(refined));
    }

    @Override
    protected Legality newLegality() {
        return RiscvLegality.of(features);
    }

    @Override
    public Selector newSelector(PassContext context) {
        return new RiscvRules(context);
    }

    @Override
    public AssemblyConstraints assemblyConstraints() {
        return new RiscvAssemblyConstraints();
    }

    @Override
    public StackMapSupport stackMaps() {
        return new RiscvStackMapSupport(emitter());
    }

    @Override
    public List<Pass> passes(Slot slot) {
        return slot == Slot.BEFORE_ALLOCATION ? BEFORE_ALLOCATION : List.of();
    }
}
