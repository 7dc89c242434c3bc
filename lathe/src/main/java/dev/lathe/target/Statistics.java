package dev.lathe.target;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Named counters, for {@code -stats}. Each function has its own, and they are added up at the end. */
public final class Statistics {
    private final Map<String, long[]> counters = new HashMap<>();

    /** Counts one event; names read {@code stage.what}, as in {@code legalize.scalarized}. */
    public void count(String name) {
        add(name, 1);
    }

    public void add(String name, long amount) {
        long[] counter = counters.get(name);
        if (counter == null) {
            counters.put(name, new long[] {amount});
        } else {
            counter[0] += amount;
        }
    }

    public void addAll(Statistics other) {
        for (Map.Entry<String, long[]> counter : other.counters.entrySet()) {
            add(counter.getKey(), counter.getValue()[0]);
        }
    }

    public SortedMap<String, Long> totals() {
        SortedMap<String, Long> totals = new TreeMap<>();
        counters.forEach((name, counter) -> totals.put(name, counter[0]));
        return totals;
    }
}
