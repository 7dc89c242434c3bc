package dev.lathe.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.cli.Main;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.Modules;
import dev.lathe.ir.text.IrPrinter;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ways in for hostile input, each with some valid inputs to start from. */
enum FuzzTarget {
    TEXT,
    BITCODE,
    MIR,
    ASSEMBLY,
    COMPILER;

    private static final Path EVERY_CONSTRUCT = Modules.SAMPLES.resolve("every-construct.ll");
    private static final Path PROGRAMS = Path.of("src/test/run");
    private static final List<String> SMALL_PROGRAMS =
            List.of("cases/phi_cycles.ll", "emit/exceptions.ll", "calls/va_arg.ll");

    /** Returns if the input is accepted or gets a diagnostic, and throws otherwise. */
    void run(byte[] input) {
        switch (this) {
            case TEXT, BITCODE -> read(input);
            case MIR -> compile(input, "-run-pass=none");
            case ASSEMBLY -> {
                String module = "module asm " + IrSpelling.quoted(new String(input, StandardCharsets.ISO_8859_1));
                compile(module.getBytes(StandardCharsets.ISO_8859_1), "-filetype=obj");
            }
            case COMPILER -> compile(input, "-filetype=obj", "-O" + input.length % 2 * 2);
        }
    }

    private static void read(byte[] input) {
        try {
            IrPrinter.print(Modules.read("input", input));
        } catch (InvalidInputException | UnsupportedInputException diagnostic) {
            assertThat(diagnostic.position()).as(diagnostic.reason()).isPresent();
        }
    }

    private static void compile(byte[] input, String... flags) {
        Outcome outcome = Commands.latheReading(input, "-threads=1", "-verify-machineinstrs", List.of(flags), "-");
        if (outcome.status() != Main.BAD_INPUT) {
            outcome.orFail();
        }
    }

    List<byte[]> seeds() throws IOException {
        List<Path> modules = Stream.concat(SMALL_PROGRAMS.stream().map(PROGRAMS::resolve), Stream.of(EVERY_CONSTRUCT))
                .toList();
        return switch (this) {
            case TEXT -> contents(modules);
            case BITCODE -> bitcodeOf(modules);
            case MIR -> machineIrOf(SMALL_PROGRAMS);
            case ASSEMBLY -> contents(filesUnder(Path.of("src/test/assembler/x86_64"), ".s"));
            case COMPILER -> contents(filesUnder(PROGRAMS, ".ll"));
        };
    }

    private static List<byte[]> bitcodeOf(List<Path> modules) throws IOException {
        try (Scratch scratch = new Scratch()) {
            List<byte[]> seeds = new ArrayList<>();
            for (Path module : modules) {
                seeds.add(Files.readAllBytes(Modules.assemble(Files.readString(module), scratch.folder())));
            }
            return seeds;
        }
    }

    private static List<byte[]> machineIrOf(List<String> programs) {
        List<byte[]> seeds = new ArrayList<>();
        for (String program : programs) {
            for (String pass : List.of("translate", "select", "lay-out-frame")) {
                seeds.add(Commands.lathe("-stop-after=" + pass, PROGRAMS.resolve(program), "-o", "-")
                        .orFail()
                        .outputBytes());
            }
        }
        return seeds;
    }

    private static List<Path> filesUnder(Path folder, String suffix) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    private static List<byte[]> contents(List<Path> files) throws IOException {
        List<byte[]> contents = new ArrayList<>();
        for (Path file : files) {
            contents.add(Files.readAllBytes(file));
        }
        return contents;
    }
}
