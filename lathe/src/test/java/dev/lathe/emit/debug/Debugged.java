package dev.lathe.emit.debug;

import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The C program that the tests of debug information compile, and the kinds of IR that they make of it. */
final class Debugged {
    static final Path SOURCE = Path.of("src/test/resources/debug/tour.c").toAbsolutePath();

    /** How far the front end takes the program, and at which level Lathe goes on. */
    enum Kind {
        O0("-O0", "-O0"),
        O2("-O2", "-O2"),
        /** Lathe's own optimizer promotes the variables, inlines, and rotates the loop. */
        RAW("-O2 -Xclang -disable-llvm-passes", "-O2");

        private final String clangFlags;
        final String level;

        Kind(String clangFlags, String level) {
            this.clangFlags = clangFlags;
            this.level = level;
        }

        Path ir(TestTarget target, Path source, Path output) {
            return ir(target, 22, source, output);
        }

        /** It is bitcode if the name of the output says so. */
        Path ir(TestTarget target, int clang, Path source, Path output) {
            List<String> command = target.clang(clang, source.toString().endsWith(".cpp"));
            String form = output.toString().endsWith(".bc") ? "-c" : "-S";
            Commands.tool(command, "-g", "-w", "-emit-llvm", form, Commands.split(clangFlags), source, "-o", output);
            return output;
        }
    }

    private Debugged() {}

    /** The number of the line whose comment is a word. */
    static int line(String word) throws IOException {
        List<String> lines = Files.readAllLines(SOURCE);
        return 1
                + IntStream.range(0, lines.size())
                        .filter(index -> lines.get(index).endsWith("// " + word))
                        .findFirst()
                        .orElseThrow();
    }
}
