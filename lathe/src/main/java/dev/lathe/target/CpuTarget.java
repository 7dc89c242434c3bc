package dev.lathe.target;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.RegisterFile;
import dev.lathe.object.RelocationRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the targets for processors share: they hold their parts, and have a variant for each function's features. */
public abstract class CpuTarget implements Target {
    /**
     * The parts of a machine that every compilation needs.
     *
     * @param layout the data layout of a module that states none
     */
    public record Parts(
            String layout,
            FeatureTable features,
            RegisterFile registers,
            InstructionTable instructions,
            CallingConventions conventions,
            Costs costs,
            AllocationSupport allocation,
            FrameLowering frames,
            InstructionEmitter emitter) {}

    private final MachineChoice choice;
    private final Parts parts;
    private final DataLayout layout;

    /** By the processor and the features that functions have asked for. */
    private final Map<List<String>, CpuTarget> variants = new ConcurrentHashMap<>();

    /** The machine of the command line, if this is one of its variants. It is set before the variant is shared. */
    private @Nullable CpuTarget origin;

    /** Filled on demand, since the machine of the command line often compiles no function itself. */
    private @Nullable Legality legality;

    protected CpuTarget(MachineChoice choice, Parts parts) {
        this.choice = choice;
        this.parts = parts;
        layout = new DataLayout(parts.layout());
    }

    /** This machine for a function's choice.  */
    protected abstract CpuTarget variant(MachineChoice refined);

    protected abstract Legality newLegality();

    /** Whether its code is right under the medium code model too. */
    public boolean meetsMediumCodeModel() {
        return false;
    }

    protected final MachineChoice choice() {
        return choice;
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (MachineChoice.Feature feature : choice.entries()) {
            if (!parts.features().knowsFeature(feature.name())) {
                warnings.add("the feature '" + feature + "' is unknown, and ignored");
            }
        }
        return warnings;
    }

    @Override
    public final Target forFunction(Attributes attributes) {
        if (origin != null) {
            return origin.forFunction(attributes);
        }
        if (attributes.has("interrupt")) {
            throw new UnsupportedInputException(null, "interrupt handlers are not supported");
        }
        String processor = attributes.value("target-cpu");
        String features = attributes.value("target-features");
        if (processor.isEmpty() && features.isEmpty()) {
            return this;
        }
        List<String> key = List.of(processor, features);
        CpuTarget known = variants.get(key);
        if (known != null) {
            return known;
        }
        CpuTarget variant = variant(choice.forFunction(processor, features));
        variant.origin = this;
        return Objects.requireNonNullElse(variants.putIfAbsent(key, variant), variant);
    }

    @Override
    public final synchronized Legality legality() {
        if (legality == null) {
            legality = newLegality();
        }
        return legality;
    }

    @Override
    public final DataLayout dataLayout() {
        return layout;
    }

    @Override
    public final RegisterFile registers() {
        return parts.registers();
    }

    @Override
    public final @Nullable Opcode opcodeNamed(String name) {
        return parts.instructions().named(name);
    }

    @Override
    public final CallingConventions conventions() {
        return parts.conventions();
    }

    @Override
    public final Costs costs() {
        return parts.costs();
    }

    @Override
    public final AllocationSupport allocation() {
        return parts.allocation();
    }

    @Override
    public final FrameLowering frames() {
        return parts.frames();
    }

    @Override
    public final InstructionEmitter emitter() {
        return parts.emitter();
    }

    /** Only a machine that can be the host has these. */
    @Override
    public RelocationRules relocationRules() {
        throw new UnsupportedInputException(
                null, "code for " + choice.triple() + " cannot be loaded into this process");
    }
}
