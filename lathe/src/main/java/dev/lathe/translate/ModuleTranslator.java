package dev.lathe.translate;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Value;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Prototype;
import dev.lathe.object.Symbol;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Translates the functions of one module. First each of {@link #functionsToSurvey} is passed to {@link #survey(IrFunction)},
 * then {@link #concludeSurvey} is called, and then any function can be translated. Within the first step and the last,
 * any number of threads may work at once.
 */
public final class ModuleTranslator {
    private final IrModule module;
    private final CodeOptions options;
    private final GlobalSymbols symbols;
    private final List<Attributes.Attribute> moduleAttributes;

    private final Map<IrFunction, Intrinsic> intrinsics = new ConcurrentHashMap<>();
    private final Survey survey;
    /** Of callees that must be inlined, though they were not surveyed. */
    private final Map<IrFunction, Outline> outlines = new ConcurrentHashMap<>();
    /** For the functions that name none, which need one if they inline a callee that does. */
    private @Nullable Value usualPersonality;

    public ModuleTranslator(IrModule module, CodeOptions options, GlobalSymbols symbols) {
        this.module = module;
        this.options = options;
        this.symbols = symbols;
        moduleAttributes = FunctionAttributes.ofModule(module);
        survey = new Survey(module, options.level());

        for (Global global : module.globals()) {
            if (global instanceof IrFunction function && usualPersonality == null) {
                usualPersonality = personalityOf(function);
            }
        }
    }

    /** The functions that must be read before the first is translated. Optimized input usually has none. */
    public List<IrFunction> functionsToSurvey() {
        return survey.subjects();
    }

    public void survey(IrFunction function) {
        survey.examine(function, options.level());
    }

    Survey survey() {
        return survey;
    }

    public void concludeSurvey() {
        survey.conclude();
    }

    /** The optimization level of a function. */
    public int levelOf(IrFunction function) {
        return function.signature().attributes().has("optnone") ? 0 : options.level();
    }

    /** Reads a definition's body, which verifies it. */
    public void read(IrFunction function) {
        if (survey.outlineOf(function) == null) {
            function.body();
        }
    }

    /**
     * Translates a definition, and frees its body.
     *
     * @param number the function's position in the module
     * @param target the machine as the function's attributes refine it
     */
    public MachineFunction translate(IrFunction function, int number, Target target) {
        FunctionAttributes.check(function);
        MachineFunction.Header header = headerOf(function, number, target);
        Outline outline = survey.outlineOf(function);
        outline = outline != null ? outline : Outline.plain(function);
        Translation translation = translate(outline, header, target, true);
        if (translation.prunedTooMuch) {
            translation = translate(outline, header, target, false);
        }
        translation.finish();
        function.releaseBody();
        return translation.function;
    }

    private Translation translate(Outline outline, MachineFunction.Header header, Target target, boolean prunes) {
        IrFunction function = outline.function();
        Translation translation =
                new Translation(this, outline, new MachineFunction(header, target.registers()), target, prunes);
        translation.begin(translation.function.newBlock());
        translation.builder.setLocation(translation.locationAt(function.sourceOffset()));
        Prototype prototype = translation.prototypes.ofDefinition(function.signature());
        int[] parameters = new int[prototype.parameters().size()];
        long[] operands = new long[parameters.length];
        for (int index = 0; index < parameters.length; index++) {
            parameters[index] = translation.registers.create(
                    prototype.parameters().get(index).type());
            operands[index] = Operand.define(parameters[index]);
        }
        translation.builder.emit(Operation.PARAMETERS, operands).setAttachment(prototype);
        Instrumentation.emit(translation, Instrumentation.Event.ENTRY);
        new BodyTranslator(translation, outline, null).walk(parameters);
        return translation;
    }

    private MachineFunction.Header headerOf(IrFunction function, int number, Target target) {
        List<Attributes.Attribute> attributes = new ArrayList<>(moduleAttributes);
        if (target instanceof GpuTarget) {
            attributes.add(FunctionAttributes.marker(AliasAnalysis.SHARED_PARAMETERS));
        }
        if (survey.isOptimized(function)) {
            attributes.add(FunctionAttributes.marker("optimized"));
        }
        if (survey.mayBeCalledIndirectly(function)) {
            attributes.add(FunctionAttributes.marker("address-taken"));
        }
        Symbol personality = personalityOf(function) instanceof Global routine ? symbols.of(routine) : null;
        if (personality == null && function.personality() != null) {
            throw new UnsupportedInputException(function.position(), "a personality must be a function");
        }
        return new MachineFunction.Header(
                symbols.of(function),
                number,
                function.signature().convention(),
                function.signature().attributes().plus(attributes),
                personality,
                function.source());
    }

    @Nullable
    Value personalityOf(IrFunction function) {
        Constant own = function.personality();
        return own != null ? own : usualPersonality;
    }

    DataLayout layout() {
        return module.dataLayout();
    }

    GlobalSymbols symbols() {
        return symbols;
    }

    Intrinsic intrinsic(IrFunction declaration) {
        Intrinsic known = intrinsics.get(declaration);
        if (known == null) {
            known = Intrinsic.declaredBy(declaration);
            intrinsics.put(declaration, known);
        }
        return known;
    }

    Outline summarizedOutlineOf(IrFunction function) {
        Outline known = survey.outlineOf(function);
        known = known != null ? known : outlines.get(function);
        if (known == null) {
            known = Outline.summarized(function, function.body(), layout());
            outlines.put(function, known);
        }
        return known;
    }
}
