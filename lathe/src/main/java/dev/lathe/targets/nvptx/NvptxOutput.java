package dev.lathe.targets.nvptx;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.emit.Initializers;
import dev.lathe.emit.debug.SourceLines;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Metadata;
import dev.lathe.mir.Prototype;
import dev.lathe.object.Fragment;
import dev.lathe.object.Image;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextFragment;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.ModuleOutput;
import dev.lathe.target.PassContext;
import dev.lathe.target.VirtualTarget;
import dev.lathe.translate.Prototypes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes a module of PTX. A name must be declared before it is used, so the prototypes of functions come first, then the
 * variables, each after those whose address it holds, and the bodies last.
 */
final class NvptxOutput implements ModuleOutput {
    /** An attribute of a kernel, and the directive that says the same. */
    private record Bound(String attribute, String directive, boolean needsClusters) {}

    private static final List<Bound> BOUNDS = List.of(
            new Bound("nvvm.reqntid", ".reqntid", false),
            new Bound("nvvm.maxntid", ".maxntid", false),
            new Bound("nvvm.minctasm", ".minnctapersm", false),
            new Bound("nvvm.maxnreg", ".maxnreg", false),
            new Bound("nvvm.cluster_dim", ".explicitcluster\n.reqnctapercluster", true),
            new Bound("nvvm.maxclusterrank", ".maxclusterrank", true));

    private final IrModule module;
    private final GlobalSymbols symbols;
    private final NvptxProcessor processor;
    private final NvptxVariables variables;
    private final NvptxDebugging debugging = new NvptxDebugging();
    private final Map<Symbol, Global> globals = new HashMap<>();
    private final Map<Symbol, TextFragment> definedVariables = new ConcurrentHashMap<>();

    NvptxOutput(IrModule module, GlobalSymbols symbols, NvptxProcessor processor) {
        this.module = module;
        this.symbols = symbols;
        this.processor = processor;
        variables = new NvptxVariables(module.dataLayout(), symbols);
        for (Global global : module.globals()) {
            globals.put(symbols.of(global), global);
        }
        refuseOldAnnotations();
    }

    /** Older front ends mark kernels so. Taking those for device functions would leave nothing to launch. */
    private void refuseOldAnnotations() {
        for (Metadata.Node node : module.namedMetadata().getOrDefault("nvvm.annotations", List.of())) {
            List<Metadata> fields = node.operands();
            if (fields.contains(new Metadata.Text("kernel"))
                    && fields.getFirst() instanceof Metadata.Wrapped wrapped
                    && wrapped.value() instanceof IrFunction function
                    && !isKernel(function)) {
                throw new UnsupportedInputException(
                        function.position(),
                        "the kernel '" + function.name()
                                + "' needs the convention 'ptx_kernel', not '!nvvm.annotations'");
            }
        }
    }

    NvptxProcessor processor() {
        return processor;
    }

    /** Whether a symbol is a device function with a type as {@link NvptxParameter#typeOf} spells it. */
    boolean hasType(Symbol symbol, String type) {
        return globals.get(symbol) instanceof IrFunction function
                && !isKernel(function)
                && NvptxParameter.typeOf(prototypeOf(function)).equals(type);
    }

    private Prototype prototypeOf(IrFunction function) {
        return Prototypes.of(function.signature(), module.dataLayout());
    }

    private static boolean isKernel(IrFunction function) {
        return GpuTarget.isKernel(function.signature().convention());
    }

    @Override
    public Fragment moduleAssembly() {
        return new TextFragment(module.assembly().isEmpty() ? "" : "\n" + module.assembly() + "\n", List.of());
    }

    @Override
    public Fragment function(IrFunction function, PassContext context) {
        String name = symbols.of(function).name();
        if (isKernel(function) && !NvptxNames.of(name).equals(name)) {
            throw new UnsupportedInputException(null, "a kernel's name must be an identifier of PTX");
        }
        SourceLines lines = SourceLines.of(context);
        Fragment fragment = new NvptxFunctionWriter(context.function(), this, lines)
                .write(headerOf(function) + boundsOf(function), context.onlooker());
        if (lines != null) {
            debugging.add(fragment, lines, context.function());
        }
        return fragment;
    }

    private String headerOf(IrFunction function) {
        String name = symbols.of(function).name();
        Prototype prototype = prototypeOf(function);
        StringBuilder header = new StringBuilder(NvptxNames.linkageOf(function));
        header.append(isKernel(function) ? ".entry " : ".func ");
        for (NvptxParameter result : NvptxParameter.resultOf(prototype)) {
            header.append('(').append(result.declaration(NvptxParameter.RESULT)).append(") ");
        }
        StringJoiner list = new StringJoiner(",\n\t", "(\n\t", "\n)").setEmptyValue("()");
        List<NvptxParameter> parameters = NvptxParameter.of(prototype, isKernel(function));
        for (int index = 0; index < parameters.size(); index++) {
            list.add(parameters.get(index).declaration(NvptxNames.of(NvptxParameter.nameOf(name, index))));
        }
        return header.append(NvptxNames.of(name)).append(list).toString();
    }

    private String boundsOf(IrFunction function) {
        StringBuilder text = new StringBuilder();
        Attributes attributes = function.signature().attributes();
        for (Bound bound : BOUNDS) {
            String value = attributes.value(bound.attribute);
            // An exact size says all that a largest one does, and PTX allows only one of the two.
            boolean isImplied = bound.directive.equals(".maxntid") && attributes.has("nvvm.reqntid");
            if (value.isEmpty() || isImplied || !isKernel(function)) {
                continue;
            } else if (!value.matches("[0-9]{1,9}(,[0-9]{1,9}){0,2}")) {
                throw new InvalidInputException(null, "'" + bound.attribute + "' must be up to three numbers");
            } else if (bound.needsClusters && !processor.hasClusters()) {
                throw new UnsupportedInputException(null, "'" + bound.attribute + "' needs sm_90");
            }
            text.append('\n').append(bound.directive).append(' ').append(value.replace(",", ", "));
        }
        return text.toString();
    }

    /** A variable's text waits for {@link #write} to find its place, so its fragment only tells what it needs. */
    @Override
    public Fragment data(Global global) {
        if (!(global instanceof GlobalVariable variable)) {
            throw new UnsupportedInputException(
                    global.position(), "the alias '" + global.name() + "' is not supported in PTX");
        }
        return switch (variable.name()) {
            case "llvm.used", "llvm.compiler.used" ->
                new TextFragment(
                        "",
                        Initializers.globalsOf(variable).stream()
                                .map(symbols::of)
                                .toList());
            case "llvm.global_ctors", "llvm.global_dtors" -> {
                if (variable.initializer() instanceof Constant.Aggregate) {
                    throw new UnsupportedInputException(global.position(), "a GPU runs no constructors or destructors");
                }
                yield new TextFragment("", List.of());
            }
            default -> new TextFragment("", define(variable));
        };
    }

    private List<Symbol> define(GlobalVariable variable) {
        if ("llvm.metadata".equals(variable.placement().section())) {
            return List.of();
        }
        TextFragment definition = variables.declare(variable);
        definedVariables.put(symbols.of(variable), definition);
        return definition.references();
    }

    @Override
    public void write(List<Fragment> fragments, OutputStream stream) throws IOException {
        Set<Symbol> referenced = new HashSet<>();
        for (Fragment fragment : fragments) {
            referenced.addAll(fragment.references());
        }
        StringBuilder text = new StringBuilder(processor.header()).append('\n');
        for (Global global : module.globals()) {
            if (referenced.contains(symbols.of(global))) {
                declare(global, text);
            }
        }
        defineVariables(text);
        for (Fragment fragment : fragments) {
            text.append(debugging.textOf((TextFragment) fragment));
        }
        text.append(debugging.closing());
        stream.write(text.toString().getBytes(StandardCharsets.ISO_8859_1));
    }

    private void declare(Global global, StringBuilder text) {
        if (global instanceof IrFunction function) {
            text.append(headerOf(function)).append(";\n");
        } else if (global instanceof GlobalVariable variable && NvptxNames.isExternal(variable)) {
            text.append(variables.declare(variable).text());
        }
    }

    /** A depth-first walk that writes each variable when it leaves it. */
    private void defineVariables(StringBuilder text) {
        Set<Symbol> entered = new HashSet<>();
        Deque<Symbol> pending = new ArrayDeque<>();
        module.globals().forEach(global -> pending.add(symbols.of(global)));
        while (!pending.isEmpty()) {
            Symbol symbol = pending.getFirst();
            TextFragment definition = definedVariables.get(symbol);
            if (definition != null && entered.add(symbol)) {
                for (Symbol needed : definition.references()) {
                    if (entered.contains(needed) && definedVariables.containsKey(needed)) {
                        throw new UnsupportedInputException(
                                Objects.requireNonNull(globals.get(symbol)).position(),
                                "PTX cannot express variables that hold each other's addresses");
                    }
                    pending.addFirst(needed);
                }
            } else {
                text.append(definition == null ? "" : definition.text());
                definedVariables.remove(pending.removeFirst());
            }
        }
    }

    @Override
    public Image image(List<Fragment> fragments) {
        throw VirtualTarget.onlyText();
    }
}
