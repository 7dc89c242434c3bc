package dev.lathe.cli;

import dev.lathe.diagnostic.InternalFaultException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.link.ModuleLinker;
import dev.lathe.pipeline.Compilation;
import dev.lathe.pipeline.Inputs;
import dev.lathe.pipeline.MirCompilation;
import dev.lathe.pipeline.Report;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.Targets;
import dev.lathe.viewer.HtmlPage;
import dev.lathe.viewer.Journal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The {@code lathe} command. */
public final class Main {
    /** The exit status for a wrong command line, and for input that is invalid or not supported. */
    public static final int BAD_INPUT = 1;
    /** The exit status for a fault of Lathe's own. */
    public static final int INTERNAL_FAULT = 70;

    private static final String VERSION = "0.1.0";

    private final CommandLine line;
    private final Settings settings;
    private final FileAccess files;
    private final PrintStream err;

    private Main(CommandLine line, FileAccess files, PrintStream err) throws UsageException {
        this.line = line;
        this.files = files;
        this.err = err;
        settings = line.settings();
    }

    public static void main(String[] arguments) {
        // Unlike System.out, this stream reports a full disk.
        int status = run(List.of(arguments), System.in, new FileOutputStream(FileDescriptor.out), System.err);
        if (isRunCommand(List.of(arguments))) {
            System.exit(status);
        }
        // Everything is flushed. System.exit would first look for a logger, which is a tenth of a short run.
        Runtime.getRuntime().halt(status);
    }

    /** Does all that the command does but exit, and gives the exit status. */
    public static int run(List<String> arguments, InputStream in, OutputStream out, PrintStream err) {
        if (isRunCommand(arguments)) {
            return RunCommand.run(arguments.subList(1, arguments.size()), err);
        }
        try {
            return new Main(new CommandLine(arguments), new FileAccess(in, out), err).run();
        } catch (UsageException e) {
            err.println("lathe: error: " + e.getMessage());
            return BAD_INPUT;
        }
    }

    private static boolean isRunCommand(List<String> arguments) {
        return !arguments.isEmpty() && arguments.getFirst().equals("run");
    }

    private int run() throws UsageException {
        if (line.isSet(Flag.HELP) || line.isSet(Flag.VERSION)) {
            String text = line.isSet(Flag.HELP)
                    ? Flag.help()
                    : "Lathe " + VERSION + "\nTargets: " + String.join(", ", Targets.names()) + "\n";
            files.write(CommandLine.STANDARD_STREAM, text.getBytes(StandardCharsets.UTF_8));
            return 0;
        }
        if (line.isSet(Flag.LINK)) {
            return compileAndReport(line.inputs());
        }
        int status = 0;
        for (String input : line.inputs()) {
            status = Math.max(status, compileAndReport(List.of(input)));
        }
        return status;
    }

    /** Makes one output. */
    private int compileAndReport(List<String> inputs) {
        Report report = new Report();
        try {
            checkThatNothingIsOverwritten(inputs);
            ProgressLine progress = ProgressLine.start(displayName(inputs.getFirst()), report.progress(), err);
            try {
                compile(inputs, report, progress);
            } finally {
                progress.finish();
                for (String warning : report.warnings()) {
                    err.println("lathe: warning: " + warning);
                }
                err.print(report.trace());
                writePage(report.journals());
            }
            warnOfMissingFunctions(report.journals());
            err.print(line.isSet(Flag.STATISTICS) ? report.counters() : "");
            err.print(line.isSet(Flag.TIME_PASSES) ? report.times() : "");
            return 0;
        } catch (UsageException e) {
            err.println("lathe: error: " + e.getMessage());
            return BAD_INPUT;
        } catch (InvalidInputException | UnsupportedInputException e) {
            err.println(e.orAt(Position.of(displayName(inputs.getFirst()))).getMessage());
            return BAD_INPUT;
        } catch (OutOfMemoryError e) {
            err.println("lathe: error: out of memory; LATHE_JAVA_FLAGS=-Xmx16g would give the compiler more");
            return INTERNAL_FAULT;
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            reportFault(e, displayName(inputs.getFirst()));
            return INTERNAL_FAULT;
        }
    }

    /** Where the fault arose is of use to whoever fixes it, and they will be verifying. */
    private void reportFault(Throwable fault, String input) {
        boolean explained = fault instanceof InternalFaultException;
        err.println(input + ": " + (explained ? fault.getMessage() : "error: internal fault: " + fault));
        err.println("This is a bug in Lathe. -verify-machineinstrs may find it earlier, and shows the stack.");
        if (settings.code().verifies()) {
            Objects.requireNonNullElse(fault.getCause(), fault).printStackTrace(err);
        }
    }

    /** The page is written after a failure too, when it shows the way there. */
    private void writePage(List<Journal> journals) throws UsageException {
        if (!journals.isEmpty()) {
            files.write(line.value(Flag.PRINT_HTML), HtmlPage.of(journals));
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

    private void checkThatNothingIsOverwritten(List<String> inputs) throws UsageException {
        for (String output : List.of(line.outputFor(inputs.getFirst()), line.value(Flag.PRINT_HTML))) {
            for (String input : inputs) {
                if (!output.equals(CommandLine.STANDARD_STREAM) && FileAccess.areSame(input, output)) {
                    throw new UsageException("the output would overwrite the input '" + input + "'");
                }
            }
        }
    }

    private void compile(List<String> inputs, Report report, ProgressLine progress) throws UsageException {

        byte[] bytes;
        if (!settings.inspection().onlyPasses().isEmpty()) {
            String input = inputs.getFirst();
            bytes = MirCompilation.compile(displayName(input), files.read(input), settings, report);
        } else {
            bytes = Compilation.compile(read(inputs, report), settings, report);
        }
        // The output may go to the same terminal.
        progress.finish();
        if (!line.value(Flag.FILE_TYPE).equals("null")) {
            files.write(line.outputFor(inputs.getFirst()), bytes);
        }
    }

    private IrModule read(List<String> inputs, Report report) throws UsageException {
        long start = System.nanoTime();
        List<ModuleLinker.Input> modules = new ArrayList<>();
        for (String input : inputs) {
            if (input.endsWith(".mir")) {
                throw new UsageException("'" + input + "' is machine IR, which needs -run-pass");
            }
            String name = displayName(input);
            modules.add(new ModuleLinker.Input(name, Inputs.read(name, files.read(input), settings.machine())));
        }
        IrModule module = modules.size() == 1 ? modules.getFirst().module() : ModuleLinker.link(modules);
        report.addTimeSince("skim", start);
        return module;
    }

    private static String displayName(String input) {
        return input.equals(CommandLine.STANDARD_STREAM) ? "<stdin>" : input;
    }
}
