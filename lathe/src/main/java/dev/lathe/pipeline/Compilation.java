package dev.lathe.pipeline;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.emit.ModuleEmitter;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mirtext.MirPrinter;
import dev.lathe.object.Fragment;
import dev.lathe.object.Image;
import dev.lathe.object.TextFragment;
import dev.lathe.object.elf.SharedObjectWriter;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.ModuleOutput;
import dev.lathe.target.Pass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import dev.lathe.target.VirtualTarget;
import dev.lathe.translate.ModuleTranslator;
import dev.lathe.viewer.Journal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiles one module, on a pool of threads.
 *
 * <p>Each definition becomes a fragment that depends on no other, and the fragments are joined in the order of the
 * source, so the output is the same for any number of threads. So is a failure: the work goes on after one, and the
 * first in the source is reported.
 */
public final class Compilation {
    /** Fewer instructions are compiled sooner than another thread starts and warms up. */
    private static final int FEWEST_TO_SHARE = 2000;

    /** A journal takes about a kilobyte for each instruction. */
    private static final int MOST_ON_A_PAGE = 20_000;

    private final Thread caller = Thread.currentThread();
    private final IrModule module;
    private final Settings settings;
    private final Report report;
    private final Target target;
    private final GlobalSymbols symbols;
    private final ModuleTranslator translator;
    private final ModuleOutput emitter;
    private final List<Definition> definitions = new ArrayList<>();
    private final WorkQueue<Definition> queue = new WorkQueue<>(this::compile);
    private final Demand demand;
    private final Function<Target, List<Pass>> pipeline;
    private final Map<Target, List<Pass>> passes = new ConcurrentHashMap<>();
    private final boolean stopsEarly;

    private Compilation(
            IrModule module, Target chosen, Settings settings, Report report, Function<Target, List<Pass>> pipeline) {
        this.pipeline = pipeline;
        this.module = module;
        this.settings = settings;
        this.report = report;

        target = chosen instanceof GpuTarget gpu ? gpu.forModule(module) : chosen;
        report.warnings().addAll(target.warnings());
        ModuleChecks.check(module, target, settings.machine().codeModel());
        PassNames.check(settings.inspection(), pipeline.apply(target));
        stopsEarly = !settings.inspection().stopAfter().isEmpty();
        symbols = new GlobalSymbols(module, settings.code());
        translator = new ModuleTranslator(module, settings.code(), symbols);
        emitter = newOutput(symbols);
        for (Global global : module.globals()) {
            if (!global.isDeclaration()) {
                definitions.add(new Definition(global, definitions.size()));
                report.progress().expect(definitions.getLast());
            }
        }
        checkSizeOfPage();
        demand = new Demand(definitions, queue);
    }

    private void checkSizeOfPage() {
        Settings.Inspection inspection = settings.inspection();
        if (inspection.keepsJournals() && inspection.functions().isEmpty() && instructionCount() > MOST_ON_A_PAGE) {
            throw new InvalidInputException(
                    null, "the module is too large for one page; -filter-print-funcs=NAME chooses a function");
        }
    }

    private long instructionCount() {
        long instructions = 0;
        for (Definition definition : definitions) {
            instructions += definition.size;
        }
        return instructions;
    }

    private ModuleOutput newOutput(GlobalSymbols symbols) {
        boolean asText = settings.format() == Settings.Format.ASSEMBLY;
        if (!(target instanceof VirtualTarget virtual)) {
            return new ModuleEmitter(module, target, settings.code(), symbols, asText);
        } else if (!asText) {
            throw VirtualTarget.onlyText();
        }
        return virtual.newOutput(module, symbols);
    }

    /** The bytes of the output file. Whatever the outcome, {@code report} gets what was counted and printed. */
    public static byte[] compile(IrModule module, Settings settings, Report report) {
        return compile(module, settings, report, Passes::of);
    }

    /** Compiles with another list of passes, which is how a test shows that a pass is needed. */
    public static byte[] compile(
            IrModule module, Settings settings, Report report, Function<Target, List<Pass>> pipeline) {
        Target target = Targets.select(settings.machine(), module.triple());
        Compilation compilation = new Compilation(module, target, settings, report, pipeline);
        List<Fragment> fragments = compilation.run();
        return compilation.stopsEarly ? compilation.machineIr() : compilation.join(fragments);
    }

    /** The sections, symbols and relocations that an object file would hold, for the machine that the settings name. */
    public static Image image(IrModule module, Target target, Settings settings, Report report) {
        Compilation compilation = new Compilation(module, target, settings, report, Passes::of);
        return compilation.emitter.image(compilation.run());
    }

    private List<Fragment> run() {
        List<Fragment> fragments = new ArrayList<>();
        if (!stopsEarly) {
            fragments.add(emitter.moduleAssembly());
        }
        survey();
        boolean keepsAll = stopsEarly || settings.code().level() == 0;
        for (Definition definition : definitions) {
            if (Demand.isEmitted(definition.global) && (keepsAll || !Demand.isDiscardable(definition.global, module))) {
                demand.require(definition);
            }
        }
        drain(queue);
        verifyUnneeded();

        for (Definition definition : definitions) {
            report.add(definition.report);
            if (definition.failure != null) {
                throw definition.failure;
            } else if (definition.fragment != null) {
                fragments.add(definition.fragment);
            }
        }
        return fragments;
    }

    private byte[] machineIr() {
        StringBuilder text = new StringBuilder(MirPrinter.FILE_HEADER);
        for (Definition definition : definitions) {
            text.append(definition.text);
        }
        return text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    private void survey() {
        if (translator.functionsToSurvey().isEmpty()) {
            return;
        }
        Set<Global> subjects = new HashSet<>(translator.functionsToSurvey());
        WorkQueue<Definition> reading = new WorkQueue<>(this::survey);
        for (Definition definition : definitions) {
            if (subjects.contains(definition.global)) {
                reading.add(definition);
            }
        }
        drain(reading);
        translator.concludeSurvey();
    }

    private void survey(Definition definition) {
        FunctionRun run = new FunctionRun(settings, definition.report, caller);
        try {
            run.begin("survey");
            translator.survey((IrFunction) definition.global);
            run.end();
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            definition.failure = run.explain(e, definition.global.name(), definition.global.position());
        }
    }

    private void drain(WorkQueue<Definition> work) {
        int threads = instructionCount() < FEWEST_TO_SHARE ? 1 : Math.min(definitions.size(), settings.threads());
        work.drain(threads - 1, settings.executor());
    }

    /** Invalid IR is an error even where no code is made of it. */
    private void verifyUnneeded() {
        boolean any = false;
        for (Definition definition : definitions) {
            if (!definition.needed && definition.global instanceof IrFunction) {
                queue.add(definition);
                any = true;
            }
        }
        if (any) {
            drain(queue);
        }
    }

    private void compile(Definition definition) {
        FunctionRun run = new FunctionRun(settings, definition.report, caller);
        try {
            if (definition.global instanceof IrFunction function) {
                compileFunction(function, definition, run);
            } else if (!stopsEarly) {
                run.begin("emit-data");
                definition.fragment = emitter.data(definition.global);
                run.end();
            }
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            definition.failure =
                    named(run.explain(e, definition.global.name(), definition.global.position()), definition);
        }
        report.progress().finish(definition);
        if (definition.fragment != null) {
            demand.requireAll(definition.fragment.references());
        }
    }

    /** A GPU's module often comes from a builder or is linked from libraries, so a position alone says little. */
    private CompileException named(CompileException failure, Definition definition) {
        if (target instanceof GpuTarget
                && failure instanceof UnsupportedInputException
                && definition.global instanceof IrFunction) {
            String reason = "in the function '" + definition.global.name() + "': " + failure.reason();
            return new UnsupportedInputException(failure.position().orElse(null), reason);
        }
        return failure;
    }

    private void compileFunction(IrFunction function, Definition definition, FunctionRun run) {
        run.begin("read");
        translator.read(function);
        run.end();
        if (!definition.needed) {
            function.releaseBody();
            return;
        }
        if (settings.inspection().follows(function.name())) {
            run.follow(new Journal(function));
        }
        run.begin(FunctionRun.TRANSLATE);
        Target machine = target.forFunction(function.signature().attributes());
        MachineFunction translated = translator.translate(function, definition.number, machine);
        PassContext context = run.contextOf(translated, machine, translator.levelOf(function));
        run.end(context);
        run.runAll(passes.computeIfAbsent(machine, pipeline), context);
        run.begin("emit");
        if (stopsEarly) {
            definition.text = "\n" + MirPrinter.print(translated);
        } else {
            definition.fragment = emitter.function(function, context);
        }
        run.end();
        Journal journal = run.journal();
        if (journal != null && !stopsEarly) {
            journal.recordAssembly(translated, assemblyOf(function, context, definition.fragment));
        }
    }

    /** If the output is an object, the function is emitted once more. */
    private String assemblyOf(IrFunction function, PassContext context, @Nullable Fragment emitted) {
        if (emitted instanceof TextFragment assembly) {
            return assembly.text();
        }
        ModuleEmitter printer = new ModuleEmitter(module, target, settings.code(), symbols, /* asText= */ true);
        return ((TextFragment) printer.function(function, context)).text();
    }

    private byte[] join(List<Fragment> fragments) {
        FunctionRun run = new FunctionRun(settings, report, caller);
        run.begin("write");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            if (settings.format() == Settings.Format.CODE_OBJECT) {
                bytes.write(SharedObjectWriter.write(emitter.image(fragments)));
            } else {
                emitter.write(fragments, bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        run.end();
        return bytes.toByteArray();
    }
}
