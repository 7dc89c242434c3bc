package dev.lathe.benchmarks;

import dev.lathe.conformance.RealProgram;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link WarmCompilation} on each program, and shows where its time and its allocation go. */
final class WarmComparison {
    private static final double MILLISECONDS_PER_SECOND = 1e3;

    /** The optimizing JIT needs about a minute of a core of its own to get through Lathe. */
    private static final Duration WARM_UP = Duration.ofSeconds(100);

    private WarmComparison() {}

    static void print(Workload workload) throws IOException, RunnerException {
        ResultTable table = new ResultTable(
                "Warm, one thread, reading included; " + workload.kind() + " IR at " + workload.level(),
                "Program",
                "Lathe, ms",
                "LLVM, ms",
                "Times faster",
                "Allocated, MB");
        Map<String, Double> milliseconds = new HashMap<>();
        Map<String, Double> megabytes = new HashMap<>();
        warmUp(workload);
        for (RealProgram program : workload.programs()) {
            RunResult result = run(workload, program);
            double ours = result.getPrimaryResult().getScore();
            Map<String, Double> samples = byPass(result, PassProfiler.SAMPLES);
            double sampleCount = sum(samples);
            samples.forEach((pass, count) -> milliseconds.merge(pass, ours * count / sampleCount, Double::sum));
            Map<String, Double> allocated = byPass(result, PassProfiler.MEGABYTES);
            allocated.forEach((pass, amount) -> megabytes.merge(pass, amount, Double::sum));
            double theirs = llvmMilliseconds(workload, program);
            table.add(program.name(), ours, theirs, theirs / ours, sum(allocated));
        }
        table.addGeometricMeans();
        printPasses(milliseconds, megabytes);
    }

    private static void warmUp(Workload workload) {
        WarmCompilation compilation = new WarmCompilation();
        compilation.level = workload.level();
        List<Path> files = workload.programs().stream().map(workload::ir).toList();
        long start = System.nanoTime();
        for (int round = 0; System.nanoTime() - start < WARM_UP.toNanos(); round++) {
            compilation.file = files.get(round % files.size()).toString();
            compilation.compile();
        }
    }

    private static RunResult run(Workload workload, RealProgram program) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(WarmCompilation.class.getName())
                        .param("file", workload.ir(program).toString())
                        .param("level", workload.level())
                        .measurementIterations(workload.rounds())
                        .addProfiler(PassProfiler.class)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle();
    }

    private static Map<String, Double> byPass(RunResult result, String prefix) {
        Map<String, Double> amounts = new HashMap<>();
        for (String label : result.getSecondaryResults().keySet()) {
            if (label.startsWith(prefix)) {
                amounts.put(
                        label.substring(prefix.length()),
                        Objects.requireNonNull(result.getSecondaryResults().get(label))
                                .getScore());
            }
        }
        return amounts;
    }

    private static double sum(Map<String, Double> amounts) {
        return amounts.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    private static double llvmMilliseconds(Workload workload, RealProgram program) throws IOException {
        try (Scratch scratch = new Scratch()) {
            List<Cost> costs = new ArrayList<>();
            for (int round = 0; round < workload.rounds(); round++) {
                costs.add(workload.compileWithLlvm(program, scratch.file("theirs.o")));
            }
            return Cost.median(costs, Cost::seconds) * MILLISECONDS_PER_SECOND;
        }
    }

    private static void printPasses(Map<String, Double> milliseconds, Map<String, Double> megabytes) {
        ResultTable table =
                new ResultTable("By pass, summed over the programs", "Pass", "ms", "% of time", "Allocated, MB");
        megabytes.keySet().forEach(pass -> milliseconds.putIfAbsent(pass, 0.0));
        double total = sum(milliseconds);
        milliseconds.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .forEach(pass -> table.add(
                        pass.getKey(),
                        pass.getValue(),
                        100 * pass.getValue() / total,
                        megabytes.getOrDefault(pass.getKey(), 0.0)));
    }
}
