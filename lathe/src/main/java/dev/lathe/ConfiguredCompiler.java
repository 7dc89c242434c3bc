package dev.lathe;

import dev.lathe.pipeline.Compilation;
import dev.lathe.pipeline.ModuleSource;
import dev.lathe.pipeline.Report;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.SettingsSource;
import dev.lathe.target.CodeOptions;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Compiler}.
 *
 * @param threads 0 for one on each core
 */
record ConfiguredCompiler(
        Settings.Machine machine,
        Code code,
        int threads,
        @Nullable Executor executor) implements Compiler, SettingsSource {
    record Code(int level, boolean positionIndependent, boolean framePointers, boolean verifies) {}

    static final Compiler DEFAULT =
            new ConfiguredCompiler(new Settings.Machine("", "", "", ""), new Code(2, true, false, false), 0, null);

    @Override
    public Compiler withOptimizationLevel(int level) {
        if (level < 0 || level > 3) {
            throw new IllegalArgumentException("the optimization level must be from 0 to 3, not " + level);
        }
        return with(new Code(level, code.positionIndependent(), code.framePointers(), code.verifies()));
    }

    @Override
    public Compiler withTarget(String triple) {
        return with(triple, machine.processor(), machine.features());
    }

    @Override
    public Compiler withProcessor(String processor) {
        return with(machine.triple(), processor, machine.features());
    }

    @Override
    public Compiler withFeatures(String features) {
        return with(machine.triple(), machine.processor(), features);
    }

    @Override
    public Compiler withPositionIndependence(boolean positionIndependent) {
        return with(new Code(code.level(), positionIndependent, code.framePointers(), code.verifies()));
    }

    @Override
    public Compiler withFramePointers(boolean keeps) {
        return with(new Code(code.level(), code.positionIndependent(), keeps, code.verifies()));
    }

    @Override
    public Compiler withVerification(boolean verifies) {
        return with(new Code(code.level(), code.positionIndependent(), code.framePointers(), verifies));
    }

    @Override
    public Compiler withThreads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a compiler needs at least one thread");
        }
        return new ConfiguredCompiler(machine, code, count, executor);
    }

    @Override
    public Compiler withExecutor(Executor other) {
        return new ConfiguredCompiler(machine, code, threads, Objects.requireNonNull(other));
    }

    private Compiler with(Code other) {
        return new ConfiguredCompiler(machine, other, threads, executor);
    }

    private Compiler with(String triple, String processor, String features) {
        Settings.Machine other = new Settings.Machine(
                Objects.requireNonNull(triple),
                "",
                Objects.requireNonNull(processor),
                Objects.requireNonNull(features));
        return new ConfiguredCompiler(other, code, threads, executor);
    }

    @Override
    public byte[] toObject(Input input) {
        return compile(input, Settings.Format.OBJECT);
    }

    @Override
    public byte[] toCodeObject(Input input) {
        return compile(input, Settings.Format.CODE_OBJECT);
    }

    @Override
    public String toAssembly(Input input) {
        return new String(compile(input, Settings.Format.ASSEMBLY), StandardCharsets.UTF_8);
    }

    private byte[] compile(Input input, Settings.Format format) {
        return Compilation.compile(((ModuleSource) input).module(machine), settings(format, false), new Report());
    }

    @Override
    public Settings settings(Settings.Format format, boolean inProcess) {
        String framePointer = code.framePointers() ? "all" : "none";
        CodeOptions options = new CodeOptions(
                code.level(),
                code.positionIndependent() || inProcess,
                framePointer,
                /* functionSections= */ false,
                /* dataSections= */ false,
                /* trapsOnUnreachable= */ inProcess,
                /* intelSyntax= */ false,
                code.verifies(),
                inProcess);
        int count = threads != 0 ? threads : Runtime.getRuntime().availableProcessors();
        return new Settings(machine, options, format, count, Settings.Inspection.NONE, executor);
    }
}
