package dev.lathe.emit;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.Position;
import dev.lathe.emit.debug.FunctionDebugging;
import dev.lathe.emit.debug.ModuleDebugging;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Metadata;
import dev.lathe.object.Fragment;
import dev.lathe.object.Image;
import dev.lathe.object.ObjectFragment;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextFragment;
import dev.lathe.object.TextOutput;
import dev.lathe.object.elf.ElfWriter;
import dev.lathe.support.ByteList;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.ModuleOutput;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Emits a module of machine code, as an ELF object or as assembly for one. */
public final class ModuleEmitter implements ModuleOutput {
    private static final Section STACK_NOTE = Section.of(".note.GNU-stack", Section.Type.PROGBITS, 0);

    /** The numbers of the fragments that belong to no global; the globals' follow. */
    private static final int OPENING = 0;

    private static final int CLOSING = 1;

    private final IrModule module;
    private final InstructionEmitter machine;
    private final CodeOptions options;
    private final GlobalSymbols symbols;
    private final boolean asText;
    private final boolean isForGpu;
    private final SectionChooser sections;
    private final @Nullable ModuleDebugging debugging;
    private final StackMapSection stackMaps = new StackMapSection();
    private final IdentityHashMap<Global, Integer> numbers = new IdentityHashMap<>();

    public ModuleEmitter(IrModule module, Target target, CodeOptions options, GlobalSymbols symbols, boolean asText) {
        this.module = module;
        this.machine = target.emitter();
        this.options = options;
        this.symbols = symbols;
        this.asText = asText;
        this.isForGpu = target instanceof GpuTarget;
        this.sections = new SectionChooser(module, options);
        this.debugging = ModuleDebugging.of(module, machine, options);
        for (Global global : module.globals()) {
            numbers.put(global, CLOSING + 1 + numbers.size());
        }
    }

    @Override
    public Fragment moduleAssembly() {
        Output output = newOutput(OPENING);
        if (output instanceof TextOutput text) {
            text.text().append(module.assembly().isEmpty() ? "" : module.assembly() + "\n");
        } else if (!module.assembly().isEmpty()) {
            machine.assemble(module.assembly(), (ObjectOutput) output);
        }
        return output.finish();
    }

    @Override
    public Fragment function(IrFunction function, PassContext context) {
        try {
            Output output = outputFor(function);
            FunctionDebugging described = debugging == null ? null : debugging.begin(context, output);
            new FunctionEmitter(function, context, module, sections, output).emit(described);
            Fragment fragment = output.finish();
            if (described != null) {
                described.finish(fragment);
            }
            stackMaps.add(fragment, context);
            return fragment;
        } catch (CompileException failure) {
            throw failure.orAt(function.position());
        }
    }

    @Override
    public Fragment data(Global global) {
        try {
            Output output = outputFor(global);
            // A group's memory is no part of the image: the machine has given its variables their addresses.
            if (isForGpu && global.type().addressSpace() == AddressSpace.SHARED) {
                return output.finish();
            }
            new DataEmitter(module.dataLayout(), symbols, sections, output).emit(global);
            Fragment fragment = output.finish();
            if (debugging != null) {
                debugging.add(fragment, global);
            }
            return fragment;
        } catch (CompileException failure) {
            throw failure.orAt(global.position());
        }
    }

    @Override
    public void write(List<Fragment> fragments, OutputStream stream) throws IOException {
        if (asText) {
            writeText(withClosing(fragments), stream);
        } else {
            ByteList file = ElfWriter.write(image(fragments));
            file.writeTo(stream, 0, file.size());
        }
    }

    @Override
    public Image image(List<Fragment> fragments) {
        List<ObjectFragment> parts = new ArrayList<>(fragments.size() + 1);
        for (Fragment fragment : withClosing(fragments)) {
            parts.add((ObjectFragment) fragment);
        }
        try {
            return Image.join(machine, sourceFile(), parts);
        } catch (CompileException failure) {
            throw failure.orAt(Position.of(module.sourceFileName()));
        }
    }

    private List<Fragment> withClosing(List<Fragment> fragments) {
        List<Fragment> all = new ArrayList<>(fragments);
        all.add(closing(fragments));
        return all;
    }

    private void writeText(List<Fragment> fragments, OutputStream stream) throws IOException {
        TextOutput head = new TextOutput(machine, OPENING, options.intelSyntax());
        if (!sourceFile().isEmpty()) {
            head.sourceFile(sourceFile());
        }
        // The module's own assembly is in the default syntax, so the choice of another follows it.
        TextOutput syntax = new TextOutput(machine, OPENING, options.intelSyntax());
        machine.startText(syntax);
        fragments.add(module.assembly().isEmpty() ? 0 : 1, syntax.finish());
        fragments.addFirst(head.finish());
        for (Fragment fragment : fragments) {
            stream.write(((TextFragment) fragment).text().getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    private String sourceFile() {
        return module.sourceFileName().substring(module.sourceFileName().lastIndexOf('/') + 1);
    }

    private Fragment closing(List<Fragment> fragments) {
        Set<Symbol> referenced = LinkedHashSet.newLinkedHashSet(module.globals().size());
        for (Fragment fragment : fragments) {
            referenced.addAll(fragment.references());
        }
        Output output = newOutput(CLOSING);
        for (Symbol symbol : referenced) {
            SharedData.defineIfShared(symbol, output, machine.pointerSize());
        }
        for (Global global : module.globals()) {
            if (Linkages.needsDeclaration(global) && referenced.contains(symbols.of(global))) {
                Linkages.describe(global, symbols.of(global), output);
            }
        }
        stackMaps.write(fragments, output, machine.pointerSize(), options.inProcess());
        if (debugging != null) {
            debugging.write(fragments, symbols, output);
        }
        identifyProducers(output);
        machine.describeModule(module, output);
        output.switchTo(STACK_NOTE);
        return output.finish();
    }

    private void identifyProducers(Output output) {
        Set<String> producers = new LinkedHashSet<>();
        for (Metadata.Node node : module.namedMetadata().getOrDefault("llvm.ident", List.of())) {
            if (!node.operands().isEmpty() && node.operands().getFirst() instanceof Metadata.Text producer) {
                producers.add(producer.text());
            }
        }
        for (String producer : producers) {
            output.identify(producer);
        }
    }

    private Output outputFor(Global global) {
        return newOutput(Objects.requireNonNull(numbers.get(global)));
    }

    private Output newOutput(int number) {
        return asText ? new TextOutput(machine, number, options.intelSyntax()) : new ObjectOutput(machine, number);
    }
}
