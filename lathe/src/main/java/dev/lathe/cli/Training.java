package dev.lathe.cli;

import java.util.ArrayList;
import java.util.List;

/**
 * The run from which the launcher makes its AOT cache. The cache keeps every class and call site that this run links, so
 * it takes the ways that users take: both kinds of output, with and without optimizing, for old and new processors.
 */
public final class Training {
    private static final List<List<String>> FLAGS = List.of(
            List.of("-O2", "-filetype=obj", "-relocation-model=pic"),
            List.of("-O2", "-filetype=asm", "-mcpu=x86-64-v3"),
            List.of("-O0", "-filetype=obj"));

    private Training() {}

    /** The first argument is a file to overwrite, and the others are inputs. That one fails to compile does no harm. */
    public static void main(String[] arguments) {
        for (int input = 1; input < arguments.length; input++) {
            for (List<String> flags : FLAGS) {
                List<String> line = new ArrayList<>(flags);
                line.addAll(List.of(arguments[input], "-o", arguments[0]));
                Main.run(line, System.in, System.out, System.err);
            }
        }
        System.exit(0);
    }
}
