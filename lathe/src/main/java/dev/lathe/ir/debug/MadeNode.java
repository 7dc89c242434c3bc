package dev.lathe.ir.debug;

import dev.lathe.ir.Metadata;
import java.util.ArrayList;
import java.util.List;

/** A specialized node that is made in memory. It gets its fields one by one, so nodes can refer to each other. */
public final class MadeNode implements Metadata.Node {
    private final String kind;
    private final boolean isDistinct;
    private final List<String> names = new ArrayList<>();
    private final List<Metadata> operands = new ArrayList<>();

    public MadeNode(String kind, boolean isDistinct) {
        this.kind = kind;
        this.isDistinct = isDistinct;
    }

    public MadeNode with(String field, Metadata value) {
        names.add(field);
        operands.add(value);
        return this;
    }

    public MadeNode withText(String field, String text) {
        return with(field, new Metadata.Text(text));
    }

    public MadeNode withNumber(String field, long number) {
        return withName(field, Long.toString(number));
    }

    /** With a constant such as {@code DW_TAG_member}. */
    public MadeNode withName(String field, String name) {
        return with(field, new Metadata.Symbolic(name));
    }

    @Override
    public String kind() {
        return kind;
    }

    @Override
    public boolean isDistinct() {
        return isDistinct;
    }

    @Override
    public List<String> fieldNames() {
        return names;
    }

    @Override
    public List<Metadata> operands() {
        return operands;
    }
}
