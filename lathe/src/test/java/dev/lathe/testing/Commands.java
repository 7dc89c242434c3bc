package dev.lathe.testing;

import dev.lathe.cli.Main;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs Lathe and outside tools. An argument is a string, a path, or a collection of arguments. */
public final class Commands {
    private static final Duration TOOL_LIMIT = Duration.ofMinutes(20);

    private Commands() {}

    /** Runs Lathe's command line in this process. */
    public static Outcome lathe(Object... arguments) {
        return latheReading(new byte[0], arguments);
    }

    /** Runs Lathe's command line in this process, with these bytes as its standard input. */
    public static Outcome latheReading(byte[] input, Object... arguments) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = Main.run(
                words(arguments),
                new ByteArrayInputStream(input),
                output,
                new PrintStream(errors, true, StandardCharsets.UTF_8));
        return new Outcome(
                words("lathe", words(arguments)),
                status,
                output.toByteArray(),
                errors.toString(StandardCharsets.UTF_8));
    }

    /** Runs a tool that must succeed, and gives its output. */
    public static String tool(Object... command) {
        return run(Path.of(""), TOOL_LIMIT, command).orFail().output();
    }

    /** Runs a tool in a folder; it must succeed. */
    public static String toolIn(Path folder, Object... command) {
        return run(folder, TOOL_LIMIT, command).orFail().output();
    }

    /** Runs a child process. Death by a signal gives the status 128 plus its number. */
    public static Outcome run(Path folder, Duration limit, Object... command) {
        List<String> words = words(command);
        try (Scratch scratch = new Scratch()) {
            Path output = scratch.file("output");
            Path errors = scratch.file("errors");
            Process process = new ProcessBuilder(words)
                    .directory(folder.toAbsolutePath().toFile())
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start();
            process.getOutputStream().close();
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().waitFor();
                throw new AssertionError(String.join(" ", words) + "\ndid not end in " + limit.toSeconds() + " s");
            }
            String errorText = new String(Files.readAllBytes(errors), StandardCharsets.UTF_8);
            return new Outcome(words, process.exitValue(), Files.readAllBytes(output), errorText);
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot run " + words.getFirst() + " (./check installs the tools)", failure);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupt);
        }
    }

    /** Cuts a line at its spaces. */
    public static List<String> split(String line) {
        return line.isBlank() ? List.of() : List.of(line.strip().split("\\s+"));
    }

    private static List<String> words(Object... arguments) {
        List<String> words = new ArrayList<>();
        for (Object argument : arguments) {
            if (argument instanceof Collection<?> several) {
                words.addAll(words(several.toArray()));
            } else {
                words.add(argument.toString());
            }
        }
        return words;
    }
}
