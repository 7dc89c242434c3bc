package dev.lathe.targets.amdgpu;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import dev.lathe.object.RelocationRules;
import dev.lathe.optimize.DeadCode;
import dev.lathe.simt.LaneMasks;
import dev.lathe.simt.LoopMasks;
import dev.lathe.simt.MaskPhis;
import dev.lathe.simt.Rejoining;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Costs;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.Legality;
import dev.lathe.target.MachineChoice;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.PortableIntrinsic;
import dev.lathe.target.Selector;
import dev.lathe.target.StackMapSupport;
import dev.lathe.target.Target;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One of AMD's GPUs, and what it knows of the module that it compiles. */
public final class AmdgpuTarget implements GpuTarget {
    private static final String LAYOUT = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
            + "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
            + "-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    private static final int WIDEST_ACCESS = 16;
    private static final Costs COSTS = new AmdgpuCosts();
    private static final CallingConventions CONVENTIONS = new AmdgpuCallingConventions();

    private final MachineChoice choice;
    private final ModulePlan plan;

    /** Null until the module is known, if {@code -mcpu} leaves it to that. */
    private final @Nullable Chip chip;

    private final Legality legality;

    private AmdgpuTarget(MachineChoice choice, @Nullable Chip chip, ModulePlan plan) {
        this.choice = choice;
        this.chip = chip;
        this.plan = plan;
        legality = AmdgpuLegality.of(this, chip != null && !chip.isGfx11());
    }

    public static AmdgpuTarget of(MachineChoice choice) {
        if (choice.triple().contains("amdpal") || choice.triple().contains("mesa3d")) {
            throw new UnsupportedInputException(
                    null, "the target '" + choice.triple() + "' is not supported: Lathe makes code for amdhsa");
        }
        Chip chip = choice.processor().isEmpty() ? null : Chip.of(choice.processor(), choice.features());
        return new AmdgpuTarget(choice, chip, new ModulePlan());
    }

    /** A code object is for one processor and one size of wave, so its first function speaks for all. */
    @Override
    public GpuTarget forModule(IrModule module) {
        Attributes first = module.globals().stream()
                .filter(global -> global instanceof IrFunction && !global.isDeclaration())
                .map(global -> ((IrFunction) global).signature().attributes())
                .findFirst()
                .orElse(Attributes.NONE);
        String processor = choice.processor().isEmpty() ? first.value("target-cpu") : choice.processor();
        Chip chosen = Chip.of(processor, first.value("target-features") + "," + choice.features());
        return new AmdgpuTarget(choice, chosen, new ModulePlan(module));
    }

    @Override
    public Target forFunction(Attributes attributes) {
        String processor = attributes.value("target-cpu");
        String features = attributes.value("target-features");
        boolean namesWaveSize = features.contains("+wavefrontsize");
        if ((!processor.isEmpty() && !processor.equals(chip().name()))
                || (namesWaveSize
                        && Chip.of(chip().name(), features + "," + choice.features())
                                        .waveSize()
                                != chip().waveSize())) {
            throw new UnsupportedInputException(
                    null, "the code object is for " + chip().name() + " with waves of " + chip().waveSize() + " lanes");
        }
        return this;
    }

    Chip chip() {
        return chip != null ? chip : Chip.of(choice.processor(), choice.features());
    }

    ModulePlan plan() {
        return plan;
    }

    static Chip chipOf(PassContext context) {
        return ((AmdgpuTarget) context.target()).chip();
    }

    @Override
    public List<Pass> beforeCallLowering() {
        return List.of(
                new Pass("lower-kernel-arguments", 0, KernelArguments::run),
                new Pass("lower-gpu-intrinsics", 0, IntrinsicLowering::run));
    }

    @Override
    public List<Pass> passes(Slot slot) {
        return switch (slot) {
            case BEFORE_SELECTION ->
                List.of(
                        new Pass("narrow-to-words", 1, WordNarrowing::run),
                        new Pass("structurize", 0, DivergentControl::run),
                        new Pass("bind-inputs", 0, InputBinding::run));
            case BEFORE_ALLOCATION ->
                List.of(
                        new Pass("cluster-loads", 1, LoadClustering::run),
                        onMasks("keep-loop-masks", LoopMasks::run),
                        onMasks("merge-lane-masks", MaskPhis::run),
                        onMasks("rejoin-lanes", Rejoining::run),
                        new Pass("dead-masks", 0, DeadCode::run),
                        new Pass("size-masks", 0, AmdgpuLaneMasks::giveSizes));
            case AFTER_ALLOCATION ->
                List.of(
                        new Pass("lower-lane-branches", 0, LaneBranches::run),
                        new Pass("spill-into-lanes", 0, ScalarSpills::run));
            case AFTER_LAYOUT ->
                List.of(
                        new Pass("shorten", 0, Shortening::run),
                        new Pass("insert-waits", 0, WaitCounts::run),
                        new Pass("insert-hazard-gaps", 0, HazardGaps::run),
                        new Pass("reach-far-branches", 0, FarBranches::run),
                        new Pass("count-resources", 0, context -> plan.record(context.function())));
        };
    }

    private Pass onMasks(String name, BiConsumer<MachineFunction, LaneMasks> action) {
        return new Pass(name, 0, context -> action.accept(context.function(), new AmdgpuLaneMasks(chip())));
    }

    @Override
    public Attributes.Attribute groupLimit(int threads) {
        return new Attributes.Attribute("amdgpu-flat-work-group-size", "1," + threads, null, /* quoted= */ true);
    }

    @Override
    public boolean isPure(String intrinsic) {
        return AmdgpuIntrinsics.isPure(intrinsic);
    }

    @Override
    public Divergence divergenceOf(Instruction instruction) {
        return instruction.operation() == Operation.INTRINSIC
                ? AmdgpuIntrinsics.divergenceOf(instruction.symbol(0).name())
                : Divergence.LIKE_OPERANDS;
    }

    @Override
    public int expand(PortableIntrinsic intrinsic, Builder builder, int[] arguments) {
        return new IntrinsicBuilder(this, builder).portable(intrinsic, arguments);
    }

    @Override
    public int castAddress(Builder builder, int pointer, MachineType type) {
        return new IntrinsicBuilder(this, builder).castAddress(pointer, type);
    }

    /** Shared memory takes two aligned halves at once, and the others anything that is made of words. */
    @Override
    public int widestAccess(int addressSpace, long alignment) {
        if (alignment < Banks.WORD_BYTES) {
            return (int) alignment;
        }
        boolean mayBeShared = addressSpace == AddressSpace.SHARED || addressSpace == AddressSpace.GENERIC;
        long widest = addressSpace == AddressSpace.SHARED ? 2 * alignment : alignment;
        return mayBeShared ? (int) Math.min(widest, WIDEST_ACCESS) : WIDEST_ACCESS;
    }

    @Override
    public DataLayout dataLayout() {
        return new DataLayout(LAYOUT);
    }

    @Override
    public RegisterFile registers() {
        return AmdgpuRegisters.FILE;
    }

    @Override
    public @Nullable Opcode opcodeNamed(String name) {
        return AmdgpuOpcodes.TABLE.named(name);
    }

    @Override
    public CallingConventions conventions() {
        return CONVENTIONS;
    }

    @Override
    public Legality legality() {
        return legality;
    }

    @Override
    public Costs costs() {
        return COSTS;
    }

    @Override
    public Selector newSelector(PassContext context) {
        return new AmdgpuRules(context);
    }

    @Override
    public AllocationSupport allocation() {
        return new AmdgpuAllocationSupport(chip());
    }

    @Override
    public FrameLowering frames() {
        return new AmdgpuFrameLowering();
    }

    @Override
    public InstructionEmitter emitter() {
        return new AmdgpuEmitter(chip(), plan);
    }

    @Override
    public AssemblyConstraints assemblyConstraints() {
        throw new UnsupportedInputException(null, "inline assembly is not supported on AMDGPU");
    }

    @Override
    public RelocationRules relocationRules() {
        throw new UnsupportedInputException(null, "AMDGPU code cannot be loaded into this process");
    }

    @Override
    public StackMapSupport stackMaps() {
        throw new UnsupportedInputException(null, "a GPU has no stack maps");
    }
}
