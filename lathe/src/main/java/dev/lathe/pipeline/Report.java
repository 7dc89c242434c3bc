package dev.lathe.pipeline;

import dev.lathe.mir.MachineFunction;
import dev.lathe.mirtext.MirPrinter;
import dev.lathe.target.Statistics;
import dev.lathe.viewer.Journal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What was counted, timed and printed while compiling: first for one function, then summed for the module. */
public final class Report {
    private static final long NANOSECONDS_PER_MILLISECOND = 1_000_000;

    private final Statistics statistics = new Statistics();
    private final Map<String, Long> nanoseconds = new LinkedHashMap<>();
    private final StringBuilder trace = new StringBuilder();
    private final List<String> warnings = new ArrayList<>();

    private final List<Journal> journals = new ArrayList<>();
    private final Progress progress = new Progress();

    /** Of the functions that were followed, in the order of the source. */
    public List<Journal> journals() {
        return journals;
    }

    public Progress progress() {
        return progress;
    }

    /** What the flags asked of the target in vain. */
    public List<String> warnings() {
        return warnings;
    }

    Statistics statistics() {
        return statistics;
    }

    /** Charges a step with the time since {@code start}, a value of {@link System#nanoTime}. */
    public void addTimeSince(String step, long start) {
        addTime(step, System.nanoTime() - start);
    }

    private void addTime(String step, long time) {
        nanoseconds.put(step, nanoseconds.getOrDefault(step, 0L) + time);
    }

    void print(String step, MachineFunction function) {
        trace.append("; after ").append(step).append('\n');
        trace.append(MirPrinter.printWithOwnNumbers(function)).append('\n');
    }

    void add(Report other) {
        statistics.addAll(other.statistics);
        for (Map.Entry<String, Long> entry : other.nanoseconds.entrySet()) {
            addTime(entry.getKey(), entry.getValue());
        }
        trace.append(other.trace);
        journals.addAll(other.journals);
    }

    /** The functions that were printed between passes. */
    public String trace() {
        return trace.toString();
    }

    public String counters() {
        StringBuilder text = new StringBuilder();
        statistics
                .totals()
                .forEach((name, count) -> text.append(String.format(Locale.ROOT, "%10d  %s\n", count, name)));
        return text.toString();
    }

    /** A line for each step, with its time summed over all threads. */
    public String times() {
        long total = 0;
        for (long time : nanoseconds.values()) {
            total += time;
        }
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, Long> entry : nanoseconds.entrySet()) {
            text.append(timeLine(entry.getKey(), entry.getValue(), total));
        }
        return text.append(timeLine("total", total, total)).toString();
    }

    private static String timeLine(String step, long time, long total) {
        double milliseconds = (double) time / NANOSECONDS_PER_MILLISECOND;
        return String.format(
                Locale.ROOT, "%9.1f ms %5.1f%%  %s\n", milliseconds, 100.0 * time / Math.max(total, 1), step);
    }
}
