package dev.lathe.benchmarks;

import dev.lathe.testing.Commands;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** From a file of IR to the bytes of an object, on one thread of this JVM, which all programs share and warm up. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1, time = 3)
@Measurement(time = 2)
@Fork(0)
public class WarmCompilation {
    @Param("")
    public String file = "";

    @Param("-O2")
    public String level = "";

    @Benchmark
    public byte[] compile() {
        return Commands.lathe(Workload.flags(level), "-threads=1", file, "-o", "-")
                .orFail()
                .outputBytes();
    }
}
