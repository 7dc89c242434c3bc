package dev.lathe.ir.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Says, before an instruction, what a variable of the source is from there on.
 *
 * @param values what the expression computes it from
 * @param location gives the inlined call that the variable belongs to
 * @param store of an {@link Kind#ASSIGN} only
 */
public record DebugRecord(
        Kind kind,
        List<Value> values,
        Metadata.Node variable,
        Metadata.Node expression,
        Metadata.Node location,
        @Nullable Store store) {
    /** In lower case, and after {@code #dbg_}, these are the names of the text. */
    public enum Kind {
        VALUE,
        /** The value is the variable's address. */
        DECLARE,
        /** A value that the source stores in memory, by an instruction that may have been optimized away. */
        ASSIGN
    }

    /** Where an assignment went. The instruction that does it, if any is left, has {@code id} as its {@code !DIAssignID}. */
    public record Store(Metadata.Node id, Value address, Metadata.Node expression) {}

    /** The record that gives the same variable a value. */
    public DebugRecord withValue(Value value) {
        return new DebugRecord(Kind.VALUE, List.of(value), variable, expression, location, null);
    }

    /** The record with other values and another address. */
    public DebugRecord map(UnaryOperator<Value> change) {
        List<Value> changed = new ArrayList<>(values.size());
        for (Value value : values) {
            changed.add(change.apply(value));
        }
        Store moved = store == null ? null : new Store(store.id, change.apply(store.address), store.expression);
        return new DebugRecord(kind, changed, variable, expression, location, moved);
    }
}
