package dev.lathe.cli;

import dev.lathe.pipeline.Targets;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.module.ModuleDescriptor;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** The {@code lathe} command. */
public final class Main {
    /** The exit status for a wrong command line, and for input that is invalid or not supported. */
    public static final int BAD_INPUT = 1;
    /** The exit status for a fault of Lathe's own. */
    public static final int INTERNAL_FAULT = 70;

    private Main() {}

    public static void main(String[] arguments) {
        // Unlike System.out, this stream reports a full disk.
        int status = run(List.of(arguments), System.in, new FileOutputStream(FileDescriptor.out), System.err);
        if (Command.of(List.of(arguments)) == Command.RUN) {
            // The module's constructors may have run, and C's streams may hold what they printed.
            System.exit(status);
        }
        // Everything is flushed. System.exit would first look for a logger, which is a tenth of a short run.
        Runtime.getRuntime().halt(status);
    }

    /** Does all that the command does, and gives the exit status. Only a program that {@code run} starts ends the process. */
    public static int run(List<String> arguments, InputStream in, OutputStream out, PrintStream err) {
        FileAccess files = new FileAccess(in, out);
        try {
            CommandLine line = new CommandLine(arguments);
            if (line.isSet(Flag.HELP) || line.isSet(Flag.VERSION)) {
                String text = line.isSet(Flag.HELP) ? line.command().help() : version();
                files.write(CommandLine.STANDARD_STREAM, text.getBytes(StandardCharsets.UTF_8));
                return 0;
            }
            return line.command() == Command.RUN
                    ? new RunCommand(line, files, err).run()
                    : new CompileCommand(line, files, err).run();
        } catch (UsageException failure) {
            return Failures.report(failure, err);
        }
    }

    /** The build writes the version of {@code pom.xml} into the jar's manifest and into its module descriptor. */
    private static String version() {
        ModuleDescriptor module = Main.class.getModule().getDescriptor();
        String version = module == null
                ? Main.class.getPackage().getImplementationVersion()
                : module.rawVersion().orElse(null);
        return "Lathe " + Objects.requireNonNullElse(version, "(not from a jar)") + "\nTargets: "
                + String.join(", ", Targets.names()) + "\n";
    }
}
