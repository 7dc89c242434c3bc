package dev.lathe.object.dwarf;

import dev.lathe.object.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A debugging information entry, with its attributes and its children. */
public final class DebugEntry {
    /** The encodings of attributes. Some leave a choice to the writer. */
    enum Form {
        ADDRESS(0x01),
        DATA_4(0x06),
        STRING(0x08),
        SIGNED(0x0d),
        SHARED_STRING(0x0e),
        UNSIGNED(0x0f),
        FOREIGN_REFERENCE(0x10),
        REFERENCE(0x13),
        SECTION_OFFSET(0x17),
        EXPRESSION(0x18),
        FLAG(0x19),
        FILE(0x0f);

        final int code;

        Form(int code) {
            this.code = code;
        }
    }

    /** Its value is a string, an entry, a file, an {@link Expression} or {@link DebugBytes}, as the form demands. */
    record Attribute(DwarfAttribute name, Form form, long number, Object value) {}

    final List<Attribute> attributes = new ArrayList<>(4);
    private List<DebugEntry> children = List.of();
    private int tag;
    private int rank = Integer.MAX_VALUE;

    /** Where the writer has put it. */
    @Nullable
    DebugUnit unit;

    int offset;

    public DebugEntry(int tag) {
        this.tag = tag;
    }

    public int tag() {
        return tag;
    }

    public void setTag(int tag) {
        this.tag = tag;
    }

    /** Children are written by rising rank, and those without one last. That is how parameters keep their order. */
    public void setRank(int rank) {
        this.rank = rank;
    }

    public int rank() {
        return rank;
    }

    public List<DebugEntry> children() {
        return children;
    }

    /** Gives the child. */
    public DebugEntry add(DebugEntry child) {
        if (children.isEmpty()) {
            children = new ArrayList<>(4);
        }
        children.add(child);
        return child;
    }

    /** Takes over the attributes, the children and the rank of another entry, which is then not written. */
    public void absorb(DebugEntry other) {
        attributes.addAll(0, other.attributes);
        rank = other.rank;
        for (DebugEntry child : other.children) {
            add(child);
        }
    }

    /** Replaces each entry that an attribute refers to. */
    public void mapReferences(UnaryOperator<DebugEntry> change) {
        for (int index = 0; index < attributes.size(); index++) {
            Attribute attribute = attributes.get(index);
            if (attribute.form == Form.REFERENCE) {
                DebugEntry target = change.apply((DebugEntry) attribute.value);
                if (target != attribute.value) {
                    attributes.set(index, new Attribute(attribute.name, Form.REFERENCE, 0, target));
                }
            }
        }
    }

    private DebugEntry with(DwarfAttribute name, Form form, long number, Object value) {
        attributes.add(new Attribute(name, form, number, value));
        return this;
    }

    public DebugEntry number(DwarfAttribute name, long value) {
        return with(name, Form.UNSIGNED, value, "");
    }

    public DebugEntry number(DwarfAttribute name, long value, boolean isSigned) {
        return with(name, isSigned ? Form.SIGNED : Form.UNSIGNED, value, "");
    }

    public DebugEntry numberUnlessZero(DwarfAttribute name, long value) {
        return value == 0 ? this : number(name, value);
    }

    /** Adds nothing if it is false. */
    public DebugEntry flag(DwarfAttribute name, boolean isSet) {
        return isSet ? with(name, Form.FLAG, 0, "") : this;
    }

    /** Adds nothing if it is empty. */
    public DebugEntry text(DwarfAttribute name, String text) {
        return text.isEmpty() ? this : with(name, Form.STRING, 0, text);
    }

    /** Adds nothing if it is null. */
    public DebugEntry reference(DwarfAttribute name, @Nullable DebugEntry target) {
        return target == null ? this : with(name, Form.REFERENCE, 0, target);
    }

    public DebugEntry file(DwarfAttribute name, SourceFile file) {
        return with(name, Form.FILE, 0, file);
    }

    public DebugEntry address(DwarfAttribute name, Expression address) {
        return with(name, Form.ADDRESS, 0, address);
    }

    /** The code from an address on. */
    public DebugEntry range(Expression start, Expression length) {
        return address(DwarfAttribute.LOW_ADDRESS, start).with(DwarfAttribute.HIGH_ADDRESS, Form.DATA_4, 0, length);
    }

    /** A place in another debug section. */
    public DebugEntry offset(DwarfAttribute name, Expression place) {
        return with(name, Form.SECTION_OFFSET, 0, place);
    }

    public DebugEntry expression(DwarfAttribute name, DebugBytes expression) {
        return with(name, Form.EXPRESSION, 0, expression);
    }
}
