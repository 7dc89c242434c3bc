package dev.lathe.benchmarks;

import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/**
 * Samples time and allocation with the flight recorder, and charges each sample to the pass on its stack. So the compiler
 * needs no hook for this, and a new pass shows up by itself.
 */
public final class PassProfiler implements InternalProfiler {
    // The labels of the results: one of these, and the name of a pass.
    static final String SAMPLES = "samples ";
    static final String MEGABYTES = "megabytes ";

    private static final String TIME_EVENT = "jdk.ExecutionSample";
    private static final String ALLOCATION_EVENT = "jdk.ObjectAllocationSample";
    private static final double BYTES_PER_MEGABYTE = 1 << 20;
    private static final String ROOT = "dev.lathe.";
    private static final Pattern DRIVERS = Pattern.compile("(benchmarks|testing|cli|pipeline|target)\\..*");
    private static final Pattern READERS = Pattern.compile("ir\\.(text|bitcode|verify\\.(Body|Module)Verifier).*");

    private @Nullable Recording recording;

    @Override
    public String getDescription() {
        return "Time and allocation by pass";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        recording = new Recording();
        recording.enable(TIME_EVENT).withPeriod(Duration.ofMillis(2));
        recording.enable(ALLOCATION_EVENT).withStackTrace().with("throttle", "2000/s");
        recording.start();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        Map<String, Double> totals = new HashMap<>();
        try (Recording finished = Objects.requireNonNull(recording);
                Scratch scratch = new Scratch()) {
            finished.stop();
            // The recorder runs while the JVM warms up too, or starting it would disturb the first measurement.
            if (iteration.getType() == IterationType.MEASUREMENT) {
                finished.dump(scratch.file("samples.jfr"));
                chargeAll(RecordingFile.readAllEvents(scratch.file("samples.jfr")), totals);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        double compilations = (double) result.getMetadata().getAllOps() * iteration.getCount();
        return totals.entrySet().stream()
                .map(total ->
                        new ScalarResult(total.getKey(), total.getValue() / compilations, "", AggregationPolicy.SUM))
                .toList();
    }

    /** A thread's first sample of allocation weighs all that it allocated before the recording too, so it is left out. */
    private static void chargeAll(List<RecordedEvent> events, Map<String, Double> totals) {
        Set<Long> sampledThreads = new HashSet<>();
        for (RecordedEvent event : events.stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .toList()) {
            boolean isAllocation = event.getEventType().getName().equals(ALLOCATION_EVENT);
            if (!isAllocation || !sampledThreads.add(event.getThread().getId())) {
                charge(event, totals);
            }
        }
    }

    private static void charge(RecordedEvent event, Map<String, Double> totals) {
        String pass = event.getStackTrace() == null ? null : passOn(event.getStackTrace());
        if (pass != null && event.getEventType().getName().equals(TIME_EVENT)) {
            totals.merge(SAMPLES + pass, 1.0, Double::sum);
        } else if (pass != null) {
            totals.merge(MEGABYTES + pass, event.getLong("weight") / BYTES_PER_MEGABYTE, Double::sum);
        }
    }

    /** The outermost class that is no driver. Reading counts by itself, whichever pass asked for a body. */
    private static @Nullable String passOn(RecordedStackTrace stack) {
        String pass = null;
        String reader = null;
        boolean inCompiler = false;
        for (RecordedFrame frame : stack.getFrames()) {
            String type = frame.getMethod().getType().getName();
            String name = type.startsWith(ROOT) ? type.substring(ROOT.length()).split("\\$", -1)[0] : null;
            if (name == null) {
                continue;
            }
            inCompiler |= !name.startsWith("benchmarks.");
            if (READERS.matcher(name).matches()) {
                if (reader == null || name.startsWith("ir.verify")) {
                    reader = name.substring(0, name.lastIndexOf('.'));
                }
            } else if (!DRIVERS.matcher(name).matches()) {
                pass = name;
            }
        }
        if (reader != null) {
            return reader;
        }
        return pass == null && inCompiler ? "pipeline" : pass;
    }
}
