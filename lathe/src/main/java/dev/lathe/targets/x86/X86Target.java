package dev.lathe.targets.x86;

import dev.lathe.diagnostic.InvalidInputException;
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

/** x86-64 with one set of features. */
public final class X86Target implements Target {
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

    /** What the command line asks for. A function's own attributes come first. */
    private record Choice(String processor, String features) {}

    private final Choice defaults;
    /** The variants that functions have asked for, shared by all of them. */
    private final Map<List<String>, X86Target> variants;

    private final X86Features features;
    private final X86CallingConventions conventions;
    private final X86FrameLowering frames;
    private final X86AllocationSupport allocation;
    private final X86Emitter emitter;
    /** Filled on demand, since the machine of the command line often compiles no function itself. */
    private @Nullable Legality legality;

    private X86Target(Choice defaults, Map<List<String>, X86Target> variants, Choice choice) {
        this.defaults = defaults;
        this.variants = variants;
        X86Features base = X86Processors.featuresOf(choice.processor());
        // A function names all its features itself, so a processor that is newer than this table loses nothing.
        features = (base == null ? X86Features.BASELINE : base).with(choice.features());
        conventions = new X86CallingConventions(features);
        frames = new X86FrameLowering(features);
        allocation = new X86AllocationSupport(features);
        emitter = new X86Emitter(features);
    }

    /** The machine for {@code -mcpu} and {@code -mattr}, either of which may be empty. */
    public static X86Target of(String processor, String features) {
        if (X86Processors.featuresOf(processor) == null) {
            throw new InvalidInputException(null, "'" + processor + "' is not a known x86-64 processor");
        }
        Choice choice = new Choice(processor, features);
        return new X86Target(choice, new ConcurrentHashMap<>(), choice);
    }

    /** The entries of {@code -mattr} that deserve a warning. */
    public static List<String> unknownFeatures(String features) {
        return X86Features.unknownAmong(features);
    }

    X86Features features() {
        return features;
    }

    @Override
    public DataLayout dataLayout() {
        return new DataLayout(LAYOUT);
    }

    /** As in llc, {@code -mcpu} is for functions that name no processor, and {@code -mattr} applies to all. */
    @Override
    public Target forFunction(Attributes attributes) {
        String processor = attributes.value("target-cpu");
        String own = attributes.value("target-features");
        if (processor.isEmpty() && own.isEmpty()) {
            return this;
        }
        return variants.computeIfAbsent(List.of(processor, own), _ -> variant(processor, own));
    }

    private X86Target variant(String processor, String own) {
        String all = defaults.features().isEmpty() ? own : own + "," + defaults.features();
        return new X86Target(
                defaults, variants, new Choice(processor.isEmpty() ? defaults.processor() : processor, all));
    }

    @Override
    public RegisterFile registers() {
        return X86Registers.FILE;
    }

    @Override
    public @Nullable Opcode opcodeNamed(String name) {
        return X86Opcodes.TABLE.named(name);
    }

    @Override
    public CallingConventions conventions() {
        return conventions;
    }

    @Override
    public synchronized Legality legality() {
        if (legality == null) {
            legality = X86Legality.of(features);
        }
        return legality;
    }

    @Override
    public Costs costs() {
        return COSTS;
    }

    @Override
    public Selector newSelector(PassContext context) {
        return new X86Rules(context);
    }

    @Override
    public AllocationSupport allocation() {
        return allocation;
    }

    @Override
    public FrameLowering frames() {
        return frames;
    }

    @Override
    public InstructionEmitter emitter() {
        return emitter;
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
        return new X86StackMapSupport(emitter);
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
