package dev.lathe.targets.riscv;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.RegisterFile;
import dev.lathe.object.RelocationRules;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Costs;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.Legality;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Selector;
import dev.lathe.target.StackMapSupport;
import dev.lathe.target.Target;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** RV64GC with one set of further extensions. */
public final class RiscvTarget implements Target {
    private static final String LAYOUT = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";

    private static final Costs COSTS = new RiscvCosts();
    private static final CallingConventions CONVENTIONS = new RiscvCallingConventions();
    private static final FrameLowering FRAMES = new RiscvFrameLowering();
    private static final AllocationSupport ALLOCATION = new RiscvAllocationSupport();
    private static final InstructionEmitter EMITTER = new RiscvEmitter();

    private final String processor;
    private final String featureList;
    private final RiscvFeatures features;
    private final Legality legality;

    /** The variants that functions have asked for. */
    private final Map<List<String>, RiscvTarget> variants = new ConcurrentHashMap<>();

    private RiscvTarget(String processor, String featureList) {
        this.processor = processor;
        this.featureList = featureList;
        this.features = RiscvFeatures.of(processor, featureList);
        this.legality = RiscvLegality.of(features);
    }

    /** The machine for {@code -mcpu} and {@code -mattr}, either of which may be empty. */
    public static RiscvTarget of(String processor, String features) {
        if (!RiscvFeatures.knowsProcessor(processor)) {
            throw new InvalidInputException(null, "'" + processor + "' is not a known RISC-V processor");
        }
        return new RiscvTarget(processor, features);
    }

    /** Whether an entry of {@code -mattr} means something here. */
    public static boolean knowsFeature(String entry) {
        return RiscvFeatures.knowsFeature(RiscvFeatures.nameOf(entry));
    }

    RiscvFeatures features() {
        return features;
    }

    @Override
    public DataLayout dataLayout() {
        return new DataLayout(LAYOUT);
    }

    /** As in llc, {@code -mcpu} is for functions that name no processor, and {@code -mattr} applies to all. */
    @Override
    public Target forFunction(Attributes attributes) {
        if (attributes.has("interrupt")) {
            throw new UnsupportedInputException(null, "interrupt handlers are not supported on RISC-V");
        }
        String ownProcessor = attributes.value("target-cpu");
        String ownFeatures = attributes.value("target-features");
        return variants.computeIfAbsent(
                List.of(ownProcessor, ownFeatures),
                _ -> new RiscvTarget(
                        ownProcessor.isEmpty() ? processor : ownProcessor, ownFeatures + "," + featureList));
    }

    @Override
    public RegisterFile registers() {
        return RiscvRegisters.FILE;
    }

    @Override
    public @Nullable Opcode opcodeNamed(String name) {
        return RiscvOpcodes.TABLE.named(name);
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
        return new RiscvRules(context);
    }

    @Override
    public AllocationSupport allocation() {
        return ALLOCATION;
    }

    @Override
    public FrameLowering frames() {
        return FRAMES;
    }

    @Override
    public InstructionEmitter emitter() {
        return EMITTER;
    }

    @Override
    public AssemblyConstraints assemblyConstraints() {
        return new RiscvAssemblyConstraints();
    }

    @Override
    public RelocationRules relocationRules() {
        throw new UnsupportedInputException(null, "RISC-V code cannot be loaded into this process");
    }

    @Override
    public StackMapSupport stackMaps() {
        return new RiscvStackMapSupport(EMITTER);
    }

    @Override
    public List<Pass> passes(Slot slot) {
        return List.of();
    }
}
