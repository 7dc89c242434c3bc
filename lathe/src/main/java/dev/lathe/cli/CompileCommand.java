package dev.lathe.cli;

import dev.lathe.ir.IrModule;
import dev.lathe.ir.link.ModuleLinker;
import dev.lathe.pipeline.Compilation;
import dev.lathe.pipeline.Inputs;
import dev.lathe.pipeline.MirCompilation;
import dev.lathe.pipeline.Report;
import dev.lathe.pipeline.Settings;
import dev.lathe.viewer.HtmlPage;
import dev.lathe.viewer.Journal;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** {@code lathe [FLAG...] [FILE...]}: makes an output of each input, or one of all of them. */
final class CompileCommand {
    private final CommandLine line;
    private final FileAccess files;
    private final PrintStream err;
    private final Settings settings;
    private final List<String> inputs;

    CompileCommand(CommandLine line, FileAccess files, PrintStream err) throws UsageException {
        this.line = line;
        this.files = files;
        this.err = err;
        settings = FlagSettings.of(line);
        inputs = line.operands().isEmpty() ? List.of(CommandLine.STANDARD_STREAM) : line.operands();
    }

    int run() throws UsageException {
        checkFlags();
        checkThatNothingIsOverwritten();
        if (line.isSet(Flag.LINK)) {
            return compileAndReport(inputs);
        }
        int status = 0;
        for (String input : inputs) {
            status = Math.max(status, compileAndReport(List.of(input)));
        }
        return status;
    }

    private void checkFlags() throws UsageException {
        for (Flag file : List.of(Flag.OUTPUT, Flag.PRINT_HTML)) {
            if (inputs.size() > 1 && !line.isSet(Flag.LINK) && line.has(file)) {
                throw new UsageException(
                        "-" + file.spelling + " names one file, but there are several inputs; -link would join them");
            }
        }
        if (line.isSet(Flag.LINK) && line.has(Flag.RUN_PASS)) {
            throw new UsageException("-link joins LLVM IR, but -run-pass reads machine IR");
        }
    }

    private void checkThatNothingIsOverwritten() throws UsageException {
        Set<String> read = new HashSet<>();
        for (String input : inputs) {
            read.add(FileAccess.identityOf(input));
        }
        Set<String> written = new HashSet<>();
        for (String output : outputs()) {
            String file = FileAccess.identityOf(output);
            if (!file.isEmpty() && read.contains(file)) {
                throw new UsageException("the output would overwrite the input '" + output + "'");
            }
            if (!file.isEmpty() && !written.add(file)) {
                throw new UsageException("two outputs would be written to '" + output + "'");
            }
        }
    }

    private List<String> outputs() {
        List<String> outputs = new ArrayList<>();
        if (writesCode()) {
            for (String input : line.isSet(Flag.LINK) ? inputs.subList(0, 1) : inputs) {
                outputs.add(outputFor(input));
            }
        }
        if (line.has(Flag.PRINT_HTML)) {
            outputs.add(line.value(Flag.PRINT_HTML));
        }
        return outputs;
    }

    private boolean writesCode() {
        return !line.value(Flag.FILE_TYPE).equals("null");
    }

    /** As llc has it, {@code a.ll} gives {@code a.s} or {@code a.o}. */
    private String outputFor(String input) {
        if (line.has(Flag.OUTPUT)) {
            return line.value(Flag.OUTPUT);
        }
        if (input.equals(CommandLine.STANDARD_STREAM) || line.has(Flag.RUN_PASS)) {
            return CommandLine.STANDARD_STREAM;
        }
        String stem = input.endsWith(".ll") || input.endsWith(".bc") ? input.substring(0, input.length() - 3) : input;
        return stem + (line.has(Flag.STOP_AFTER) ? ".mir" : suffixOf(settings.format()));
    }

    private static String suffixOf(Settings.Format format) {
        return switch (format) {
            case ASSEMBLY -> ".s";
            case OBJECT -> ".o";
            case CODE_OBJECT -> ".hsaco";
        };
    }

    /** Makes one output. */
    private int compileAndReport(List<String> sources) {
        String name = FileAccess.displayName(sources.getFirst());
        Report report = new Report();
        try {
            ProgressLine progress = ProgressLine.start(name, report.progress(), err);
            try {
                byte[] output = compile(sources, report);
                // The output may go to the same terminal.
                progress.finish();
                if (writesCode()) {
                    files.write(outputFor(sources.getFirst()), output);
                }
            } finally {
                progress.finish();
                showTheWay(report);
            }
            warnOfMissingFunctions(report.journals());
            err.print(line.isSet(Flag.STATISTICS) ? report.counters() : "");
            err.print(line.isSet(Flag.TIME_PASSES) ? report.times() : "");
            return 0;
        } catch (UsageException | RuntimeException | AssertionError | VirtualMachineError failure) {
            return new Failures(line, err).report(failure, name);
        }
    }

    private byte[] compile(List<String> sources, Report report) throws UsageException {
        if (settings.inspection().onlyPasses().isEmpty()) {
            return Compilation.compile(read(sources, report), settings, report);
        }
        String source = sources.getFirst();
        return MirCompilation.compile(FileAccess.displayName(source), files.read(source), settings, report);
    }

    private IrModule read(List<String> sources, Report report) throws UsageException {
        long start = System.nanoTime();
        List<ModuleLinker.Input> modules = new ArrayList<>();
        for (String source : sources) {
            if (source.endsWith(".mir")) {
                throw new UsageException("'" + source + "' is machine IR, which needs -run-pass");
            }
            String name = FileAccess.displayName(source);
            modules.add(new ModuleLinker.Input(name, Inputs.read(name, files.read(source), settings.machine())));
        }
        IrModule module = modules.size() == 1 ? modules.getFirst().module() : ModuleLinker.link(modules);
        report.addTimeSince("skim", start);
        return module;
    }

    /** These are wanted after a failure too, when they show the way there. */
    private void showTheWay(Report report) throws UsageException {
        for (String warning : report.warnings()) {
            err.println("lathe: warning: " + warning);
        }
        err.print(report.trace());
        if (!report.journals().isEmpty()) {
            files.write(line.value(Flag.PRINT_HTML), HtmlPage.of(report.journals()));
        }
    }

    private void warnOfMissingFunctions(List<Journal> journals) {
        if (!line.has(Flag.PRINT_HTML)) {
            return;
        }
        Set<String> missing = new LinkedHashSet<>(settings.inspection().functions());
        for (Journal journal : journals) {
            missing.remove(journal.name());
        }
        for (String name : missing) {
            String shown = new String(name.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
            err.println("lathe: warning: '" + shown + "' is not defined, or no call of it is left; -O0 keeps all");
        }
        if (journals.isEmpty()) {
            err.println("lathe: warning: there is no function to show, so no page is written");
        }
    }
}
