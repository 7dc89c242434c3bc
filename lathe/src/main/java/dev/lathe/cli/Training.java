package dev.lathe.cli;

import dev.lathe.pipeline.Targets;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/**
 * The run from which the launcher makes its AOT cache. The cache keeps every class and call site that this run links, so
 * it takes the ways that users take: both kinds of output, with and without optimizing, for every processor.
 */
public final class Training {
    private Training() {}

    /** The first argument is a file to overwrite, and the others are inputs. That one fails to compile does no harm. */
    public static void main(String[] arguments) {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        for (int input = 1; input < arguments.length; input++) {
            for (List<String> flags : ways()) {
                List<String> line = new ArrayList<>(flags);
                line.addAll(List.of(arguments[input], "-o", arguments[0]));
                Main.run(line, System.in, System.out, nowhere);
            }
        }
        System.exit(0);
    }

    private static List<List<String>> ways() {
        List<List<String>> ways = new ArrayList<>();
        // Clang's IR for ARM and RISC-V turns features off, too.
        ways.add(List.of("-O2", "-filetype=asm", "-mcpu=x86-64-v3", "-mattr=-fma"));
        ways.add(List.of("-O2", "-filetype=asm"));
        ways.add(List.of("-O0", "-filetype=obj"));
        for (String architecture : Targets.names()) {
            ways.add(List.of("-O2", "-filetype=obj", "-relocation-model=pic", "-march=" + architecture));
        }
        return ways;
    }
}
