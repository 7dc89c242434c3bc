package dev.lathe.translate;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Body;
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
import dev.lathe.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Translates the functions of one module. Any number of threads may use it at once. */
public final class ModuleTranslator {
    private final IrModule module;
    private final CodeOptions options;
    private final GlobalSymbols symbols;
    private final List<Attributes.Attribute> moduleAttributes;

    private final Map<IrFunction, Intrinsic> intrinsics = new ConcurrentHashMap<>();
    private final Map<IrFunction, Outline> outlines = new ConcurrentHashMap<>();
    /** For the functions that name none, which need one if they inline a callee that does. */
    private @Nullable Value usualPersonality;

    public ModuleTranslator(IrModule module, CodeOptions options, GlobalSymbols symbols) {
        this.module = module;
        this.options = options;
        this.symbols = symbols;
        moduleAttributes = FunctionAttributes.fromFlagsOf(module);

        for (Global global : module.globals()) {
            if (global instanceof IrFunction function && usualPersonality == null) {
                usualPersonality = personalityOf(function);
            }
        }
    }

    /** The optimization level of a function. */
    public int levelOf(IrFunction function) {
        return function.signature().attributes().has("optnone") ? 0 : options.level();
    }

    /** Reads a definition's body, which verifies it. */
    public void read(IrFunction function) {
        function.body();
    }

    /**
     * Translates a definition, and frees its body.
     *
     * @param number the function's position in the module
     * @param target the machine as the function's attributes refine it
     */
    public MachineFunction translate(IrFunction function, int number, Target target) {
        FunctionAttributes.check(function);
        MachineFunction.Header header = headerOf(function, number);
        Body body = function.body();
        Translation translation = translate(function, body, header, target, true);
        if (translation.prunedTooMuch) {
            translation = translate(function, body, header, target, false);
        }
        translation.finish();
        function.releaseBody();
        return translation.function;
    }

    private Translation translate(
            IrFunction function, Body body, MachineFunction.Header header, Target target, boolean prunes) {
        Translation translation =
                new Translation(this, function, new MachineFunction(header, target.registers()), target, prunes);
        translation.begin(translation.function.newBlock());
        translation.builder.setLocation(function.sourceOffset());
        Prototype prototype = translation.prototypes.ofDefinition(function.signature());
        int[] parameters = new int[prototype.parameters().size()];
        long[] operands = new long[parameters.length];
        for (int index = 0; index < parameters.length; index++) {
            parameters[index] = translation.registers.create(
                    prototype.parameters().get(index).type());
            operands[index] = Operand.define(parameters[index]);
        }
        translation.builder.emit(Operation.PARAMETERS, operands).setAttachment(prototype);
        new BodyTranslator(translation, function, body, new BodyOrder(body), null).walk(parameters);
        return translation;
    }

    private MachineFunction.Header headerOf(IrFunction function, int number) {
        Attributes attributes = function.signature().attributes();
        if (!moduleAttributes.isEmpty()) {
            List<Attributes.Attribute> all = new ArrayList<>(attributes.all());
            all.addAll(moduleAttributes);
            all.add(new Attributes.Attribute("address-taken", "", null, true));
            attributes = new Attributes(all);
        }
        Symbol personality = personalityOf(function) instanceof Global routine ? symbols.of(routine) : null;
        if (personality == null && function.personality() != null) {
            throw new UnsupportedInputException(function.position(), "a personality must be a function");
        }
        return new MachineFunction.Header(
                symbols.of(function),
                number,
                function.signature().convention(),
                attributes,
                personality,
                function.source());
    }

    @Nullable
    Value personalityOf(IrFunction function) {
        Constant own = function.personality();
        return own != null ? Unwinding.withoutCasts(own) : usualPersonality;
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

    Outline outlineOf(IrFunction function) {
        Outline known = outlines.get(function);
        if (known == null) {
            known = new Outline(function, function.body(), layout());
            outlines.put(function, known);
        }
        return known;
    }
}
