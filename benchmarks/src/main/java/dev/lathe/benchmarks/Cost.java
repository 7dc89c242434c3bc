package dev.lathe.benchmarks;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What one process took, and what it printed. */
record Cost(double seconds, double processorSeconds, double peakMegabytes, String output) {
    private static final double NANOSECONDS_PER_SECOND = 1e9;
    private static final double KILOBYTES_PER_MEGABYTE = 1024;

    static Cost of(Object... command) throws IOException {
        try (Scratch scratch = new Scratch()) {
            Path usage = scratch.file("usage");
            long start = System.nanoTime();
            String output =
                    Commands.toolIn(scratch.folder(), "/usr/bin/time", "-f", "%U %S %M", "-o", usage, List.of(command));
            double seconds = (System.nanoTime() - start) / NANOSECONDS_PER_SECOND;
            double[] fields = Commands.split(Files.readString(usage)).stream()
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            return new Cost(seconds, fields[0] + fields[1], fields[2] / KILOBYTES_PER_MEGABYTE, output);
        }
    }

    Cost then(Cost next) {
        return new Cost(
                seconds + next.seconds,
                processorSeconds + next.processorSeconds,
                Math.max(peakMegabytes, next.peakMegabytes),
                output + next.output);
    }

    static double median(List<Cost> costs, ToDoubleFunction<Cost> measure) {
        return costs.stream().mapToDouble(measure).sorted().toArray()[costs.size() / 2];
    }
}
