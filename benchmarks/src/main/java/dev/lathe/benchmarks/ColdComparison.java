package dev.lathe.benchmarks;

import dev.lathe.conformance.RealProgram;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whole processes, as a user starts them. The two compilers take turns, so that noise hits both alike. */
final class ColdComparison {
    private static final Path LAUNCHER = Path.of("../bin/lathe").toAbsolutePath();
    private static final int RUNS_PER_ROUND = 3;
    private static final String SCALE = "10";

    private ColdComparison() {}

    static void print(Workload workload) throws IOException {
        // The first start builds the jar and the AOT cache.
        Commands.tool(LAUNCHER, "--version");
        ResultTable table = new ResultTable(
                "Whole process, " + workload.kind() + " IR at " + workload.level() + "; ratios are against LLVM 22",
                "Program",
                "Lathe, s",
                "LLVM, s",
                "Times faster",
                "Times less CPU",
                "Peak memory",
                "Code size",
                "Run time");
        for (RealProgram program : workload.programs()) {
            try (Scratch scratch = new Scratch()) {
                table.add(program.name(), measure(workload, program, scratch.file("ours.o"), scratch.file("theirs.o")));
            }
        }
        table.addGeometricMeans();
    }

    private static double[] measure(Workload workload, RealProgram program, Path ourObject, Path theirObject)
            throws IOException {
        List<Cost> ours = new ArrayList<>();
        List<Cost> theirs = new ArrayList<>();
        for (int round = 0; round < workload.rounds(); round++) {
            theirs.add(workload.compileWithLlvm(program, theirObject));
            ours.add(Cost.of(LAUNCHER, Workload.flags(workload.level()), workload.ir(program), "-o", ourObject));
        }
        double ourTime = Cost.median(ours, Cost::seconds);
        double theirTime = Cost.median(theirs, Cost::seconds);
        return new double[] {
            ourTime,
            theirTime,
            theirTime / ourTime,
            Cost.median(theirs, Cost::processorSeconds) / Cost.median(ours, Cost::processorSeconds),
            Cost.median(ours, Cost::peakMegabytes) / Cost.median(theirs, Cost::peakMegabytes),
            codeBytes(ourObject) / codeBytes(theirObject),
            runTimeRatio(link(program, ourObject), link(program, theirObject), workload.rounds() * RUNS_PER_ROUND)
        };
    }

    private static double codeBytes(Path object) {
        return Commands.tool("llvm-size-22", "-A", object)
                .lines()
                .filter(line -> line.startsWith(".text"))
                .mapToLong(line -> Long.parseLong(Commands.split(line).get(1)))
                .sum();
    }

    private static Path link(RealProgram program, Path object) {
        return Workload.TARGET.link(Path.of(object + ".out"), program.isCxx(), object);
    }

    /** The best of several runs on each side, since noise only ever adds time. */
    private static double runTimeRatio(Path ours, Path theirs, int runs) throws IOException {
        double ourBest = Double.MAX_VALUE;
        double theirBest = Double.MAX_VALUE;
        for (int run = 0; run < runs; run++) {
            Cost our = Cost.of(ours, SCALE);
            Cost their = Cost.of(theirs, SCALE);
            if (!our.output().equals(their.output())) {
                throw new IllegalStateException(
                        "Lathe's build printed " + our.output() + "and llc's " + their.output());
            }
            ourBest = Math.min(ourBest, our.seconds());
            theirBest = Math.min(theirBest, their.seconds());
        }
        return ourBest / theirBest;
    }
}
