package dev.lathe.targets.nvptx;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterFile;
import dev.lathe.simt.PhiElimination;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.Costs;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.Legality;
import dev.lathe.target.MachineChoice;
import dev.lathe.target.ModuleOutput;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.PortableIntrinsic;
import dev.lathe.target.Selector;
import dev.lathe.target.Target;
import dev.lathe.target.VirtualTarget;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of NVIDIA's GPUs, with 64-bit addresses. */
public final class NvptxTarget implements VirtualTarget {
    private static final String LAYOUT = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
    private static final int WIDEST_ACCESS = 16;
    private static final Legality LEGALITY = NvptxLegality.create();
    private static final Costs COSTS = new NvptxCosts();

    private final MachineChoice choice;

    private NvptxTarget(MachineChoice choice) {
        this.choice = choice;
    }

    public static NvptxTarget of(MachineChoice choice) {
        if (!choice.processor().isEmpty() && !NvptxProcessor.isKnown(choice.processor())) {
            throw new InvalidInputException(
                    null,
                    "'" + choice.processor() + "' is not a known NVIDIA GPU; Lathe has " + NvptxProcessor.names());
        }
        return new NvptxTarget(choice);
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (MachineChoice.Feature feature : choice.entries()) {
            if (!NvptxProcessor.isFeature(feature.name())) {
                warnings.add("the feature '" + feature + "' is unknown, and ignored");
            }
        }
        return warnings;
    }

    @Override
    public DataLayout dataLayout() {
        return new DataLayout(LAYOUT);
    }

    /** A module of PTX is for one processor, which only matters once it is written. */
    @Override
    public Target forFunction(Attributes attributes) {
        return this;
    }

    @Override
    public RegisterFile registers() {
        return NvptxRegisters.FILE;
    }

    @Override
    public @Nullable Opcode opcodeNamed(String name) {
        return NvptxOpcodes.TABLE.named(name);
    }

    @Override
    public Legality legality() {
        return LEGALITY;
    }

    @Override
    public Costs costs() {
        return COSTS;
    }

    @Override
    public Selector newSelector(PassContext context) {
        return new NvptxRules(context);
    }

    @Override
    public AssemblyConstraints assemblyConstraints() {
        return new NvptxAssemblyConstraints();
    }

    @Override
    public Attributes.Attribute groupLimit(int threads) {
        return new Attributes.Attribute("nvvm.maxntid", Integer.toString(threads), null, /* quoted= */ true);
    }

    @Override
    public boolean isPure(String intrinsic) {
        Opcode row = NvptxIntrinsics.rowOf(intrinsic);
        return row != null && !row.has(Property.SIDE_EFFECTS);
    }

    @Override
    public int expand(PortableIntrinsic intrinsic, Builder builder, int[] arguments) {
        return NvptxIntrinsics.expand(this, intrinsic, builder, arguments);
    }

    @Override
    public int castAddress(Builder builder, int pointer, MachineType type) {
        return NvptxAddresses.cast(builder, pointer, type);
    }

    @Override
    public int widestAccess(int addressSpace, long alignment) {
        return (int) Math.min(alignment, WIDEST_ACCESS);
    }

    @Override
    public List<Pass> beforeCallLowering() {
        return List.of(
                new Pass("lower-calls", 0, NvptxCalls::run),
                new Pass("ptx-select-vector-accesses", 0, NvptxVectorAccesses::run));
    }

    @Override
    public List<Pass> passes(Slot slot) {
        return slot == Slot.BEFORE_ALLOCATION
                ? List.of(
                        new Pass("lay-out-frame", 0, NvptxDepot::run),
                        new Pass("eliminate-phis", 0, PhiElimination::run))
                : List.of();
    }

    @Override
    public ModuleOutput newOutput(IrModule module, GlobalSymbols symbols) {
        return new NvptxOutput(module, symbols, NvptxProcessor.of(choice, module));
    }
}
