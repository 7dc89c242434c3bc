package dev.lathe.ir.bitcode;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values in the order of their numbers: the module's globals and constants, and then those of one function. */
final class ValueTable {
    /**
     * Bitcode shares the parts of a constant, but later stages walk it as a tree. This is the size of that tree.
     *
     * @param nodes how many constants it has, leaves included
     */
    record Bulk(int depth, long nodes) {
        static final Bulk LEAF = new Bulk(0, 1);
    }

    private final @Nullable ValueTable outer;
    private final int first;
    private final List<Value> values = new ArrayList<>();
    /** Of the constants that are made of others. */
    private final Map<Integer, Bulk> bulks = new HashMap<>();

    ValueTable(@Nullable ValueTable outer) {
        this.outer = outer;
        this.first = outer == null ? 0 : outer.size();
    }

    int size() {
        return first + values.size();
    }

    void add(Value value) {
        values.add(value);
    }

    void add(Value value, Bulk bulk) {
        if (bulk.depth() > 0) {
            bulks.put(size(), bulk);
        }
        values.add(value);
    }

    Value get(long number) {
        return outer != null && number < first
                ? outer.get(number)
                : BitcodeRecord.pick(values, number - first, "value");
    }

    Constant constant(long number) {
        return asConstant(get(number));
    }

    static Constant asConstant(Value value) {
        if (value instanceof Constant constant) {
            return constant;
        }
        throw BitCursor.malformed("expected a constant");
    }

    Bulk bulk(int number) {
        return outer != null && number < first ? outer.bulk(number) : bulks.getOrDefault(number, Bulk.LEAF);
    }
}
