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

/** From a file of IR to the bytes of an object, on one thread of a warm JVM. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 8, time = 5)
@Measurement(time = 5)
@Fork(
        value = 1,
        jvmArgsAppend = {
            "-XX:+UseSerialGC",
            "-Xms2g",
            "-Xmn1g",
            "--sun-misc-unsafe-memory-access=allow",
            "-XX:FlightRecorderOptions:stackdepth=256",
            // Allocation is sampled only when a thread takes a new buffer, so the buffers must be small.
            "-XX:TLABSize=64k",
            "-XX:-ResizeTLAB"
        })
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
