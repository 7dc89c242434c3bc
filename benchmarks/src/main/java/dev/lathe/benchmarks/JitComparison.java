package dev.lathe.benchmarks;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link JitBenchmarks}, and times LLVM's own JIT on the same small function. */
final class JitComparison {
    private static final double NANOSECONDS_PER_MICROSECOND = 1e3;

    private JitComparison() {}

    static void print() throws IOException, RunnerException {
        Map<String, Double> nanoseconds = new HashMap<>();
        for (RunResult result : new Runner(new OptionsBuilder()
                        .include(JitBenchmarks.class.getName())
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .run()) {
            nanoseconds.put(
                    result.getPrimaryResult().getLabel(),
                    result.getPrimaryResult().getScore());
        }
        Function<String, Double> time = name -> Objects.requireNonNull(nanoseconds.get(name));
        ResultTable table = new ResultTable("The JIT, warm", "What, beside what", "Lathe", "Other", "Ratio");
        add(
                table,
                "A function of 50 instructions beside LLVM's JIT, µs",
                time.apply("buildAndLoad"),
                llvmNanoseconds(),
                NANOSECONDS_PER_MICROSECOND);
        add(table, "A call beside a plain downcall, ns", time.apply("callThroughLathe"), time.apply("callPlainly"), 1);
        add(
                table,
                "A filter of a million rows beside Java, µs",
                time.apply("filterByLathe"),
                time.apply("filterInJava"),
                NANOSECONDS_PER_MICROSECOND);
    }

    private static void add(ResultTable table, String name, double ours, double theirs, double unit) {
        table.add(name, ours / unit, theirs / unit, ours / theirs);
    }

    private static double llvmNanoseconds() throws IOException {
        try (Scratch scratch = new Scratch()) {
            Path program = scratch.file("llvm-jit");
            Commands.tool(
                    "clang-22",
                    "-O2",
                    Path.of("src/main/c/llvm-jit.c").toAbsolutePath(),
                    Commands.split(Commands.tool("llvm-config-22", "--cflags", "--ldflags", "--libs")),
                    "-o",
                    program);
            Path ir = Files.writeString(
                    scratch.file("small.ll"), JitBenchmarks.smallFunction().toIr());
            return Double.parseDouble(Commands.tool(program, ir, "hash"));
        }
    }
}
