package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The labels of a block in braces. They are looked up when a branch runs, since a branch may come before its label. */
final class PtxLabels {
    private final @Nullable PtxLabels outer;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<String, List<String>> tables = new HashMap<>();

    PtxLabels(@Nullable PtxLabels outer) {
        this.outer = outer;
    }

    void define(String label, int position) {
        if (positions.put(label, position) != null) {
            throw new DeviceFault("the label " + label + " is defined twice");
        }
    }

    void defineTable(String name, List<String> labels) {
        tables.put(name, labels);
    }

    int position(String label) {
        Integer position = positions.get(label);
        return position != null ? position : enclosing(label).position(label);
    }

    int position(String table, long index) {
        List<String> labels = tables.get(table);
        if (labels == null) {
            return enclosing(table).position(table, index);
        }
        if (index >= labels.size()) {
            throw new DeviceFault(table + " has no entry " + index);
        }
        return position(labels.get((int) index));
    }

    private PtxLabels enclosing(String sought) {
        if (outer == null) {
            throw new DeviceFault("there is no label " + sought);
        }
        return outer;
    }
}
