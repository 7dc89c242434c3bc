package dev.lathe.object.dwarf;

import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes the entries of all units, and collects the abbreviations and the shared strings that they need. */
final class EntryEncoder {
    /** A shorter string takes less room in place than the offset and the relocation that would find it. */
    private static final int SHORTEST_SHARED = 24;

    private static final int OFFSET = Integer.BYTES;
    private static final int FULL_UNIT = 1;

    /** A reference whose target may not have its offset yet. */
    private record Reference(int position, DebugEntry target, int unitStart, boolean isForeign) {}

    final DebugBytes entries = new DebugBytes(1 << 12);
    final DebugBytes abbreviations = new DebugBytes();
    final DebugBytes strings = new DebugBytes();

    private final DwarfFormat format;
    private final Output labels;
    private final Symbol entriesStart;
    private final Symbol abbreviationsStart;
    /** By a string that has the tag, whether there are children, and then each name and form, as its characters. */
    private final Map<String, Integer> codes = new HashMap<>();

    private final Map<String, Symbol> stringLabels = new HashMap<>();
    private final List<Reference> references = new ArrayList<>();
    private final StringBuilder shape = new StringBuilder();
    private int unitStart;

    EntryEncoder(DwarfFormat format, Output labels) {
        this.format = format;
        this.labels = labels;
        entriesStart = labels.newLabel();
        abbreviationsStart = labels.newLabel();
        entries.define(entriesStart);
        abbreviations.define(abbreviationsStart);
    }

    void encode(List<DebugUnit> units) {
        List<List<@Nullable DebugEntry>> sequences = new ArrayList<>();
        for (DebugUnit unit : units) {
            sequences.add(inOrder(unit));
        }
        for (int index = 0; index < units.size(); index++) {
            encode(units.get(index), sequences.get(index));
        }
        abbreviations.add(0);
        for (Reference reference : references) {
            if (reference.isForeign) {
                entries.set(reference.position, Expression.of(entriesStart).plus(reference.target.offset), OFFSET);
            } else {
                entries.set(reference.position, reference.target.offset - reference.unitStart, OFFSET);
            }
        }
    }

    /** The entries of a unit as they are written, with a null after each list of children. They learn their unit. */
    private static List<@Nullable DebugEntry> inOrder(DebugUnit unit) {
        Comparator<DebugEntry> byRank = Comparator.comparingInt(DebugEntry::rank);
        List<@Nullable DebugEntry> order = new ArrayList<>();
        List<@Nullable DebugEntry> pending = new ArrayList<>();
        pending.add(unit.root);
        while (!pending.isEmpty()) {
            DebugEntry entry = pending.removeLast();
            order.add(entry);
            if (entry != null) {
                entry.unit = unit;
                if (!entry.children().isEmpty()) {
                    entry.children().sort(byRank);
                    pending.add(null);
                    for (int index = entry.children().size() - 1; index >= 0; index--) {
                        pending.add(entry.children().get(index));
                    }
                }
            }
        }
        return order;
    }

    private void encode(DebugUnit unit, List<@Nullable DebugEntry> sequence) {
        unitStart = entries.size();
        entries.add(0, OFFSET).add(format.version(), Short.BYTES);
        if (format.isFive()) {
            entries.add(FULL_UNIT).add(format.addressSize()).add(Expression.of(abbreviationsStart), OFFSET);
        } else {
            entries.add(Expression.of(abbreviationsStart), OFFSET).add(format.addressSize());
        }
        for (DebugEntry entry : sequence) {
            if (entry == null) {
                entries.add(0);
                continue;
            }
            entry.offset = entries.size();
            entries.addUnsigned(abbreviationOf(entry, unit));
            for (int index = 0; index < entry.attributes.size(); index++) {
                encode(entry.attributes.get(index), unit);
            }
        }
        entries.set(unitStart, entries.size() - unitStart - OFFSET, OFFSET);
    }

    private static DebugEntry.Form formOf(DebugEntry.Attribute attribute, DebugUnit unit) {
        if (attribute.form() == DebugEntry.Form.REFERENCE && ((DebugEntry) attribute.value()).unit != unit) {
            return DebugEntry.Form.FOREIGN_REFERENCE;
        }
        return attribute.form() == DebugEntry.Form.STRING && ((String) attribute.value()).length() >= SHORTEST_SHARED
                ? DebugEntry.Form.SHARED_STRING
                : attribute.form();
    }

    private int abbreviationOf(DebugEntry entry, DebugUnit unit) {
        shape.setLength(0);
        shape.append((char) entry.tag()).append((char) (entry.children().isEmpty() ? 0 : 1));
        for (int index = 0; index < entry.attributes.size(); index++) {
            DebugEntry.Attribute attribute = entry.attributes.get(index);
            shape.append((char) attribute.name().code).append((char) formOf(attribute, unit).code);
        }
        String key = shape.toString();
        Integer code = codes.get(key);
        if (code == null) {
            code = codes.size() + 1;
            codes.put(key, code);
            abbreviations.addUnsigned(code);
            key.chars().forEach(abbreviations::addUnsigned);
            abbreviations.add(0).add(0);
        }
        return code;
    }

    private void encode(DebugEntry.Attribute attribute, DebugUnit unit) {
        Object value = attribute.value();
        DebugEntry.Form form = formOf(attribute, unit);
        switch (form) {
            case UNSIGNED -> entries.addUnsigned(attribute.number());
            case SIGNED -> entries.addSigned(attribute.number());
            case FILE -> entries.addUnsigned(unit.files.numberOf((SourceFile) value));
            case STRING -> entries.addString((String) value);
            case SHARED_STRING -> entries.add(Expression.of(labelOf((String) value)), OFFSET);
            case ADDRESS -> entries.add((Expression) value, format.addressSize());
            case DATA_4, SECTION_OFFSET -> entries.add((Expression) value, OFFSET);
            case EXPRESSION -> entries.addBlock((DebugBytes) value);
            case REFERENCE, FOREIGN_REFERENCE -> {
                references.add(new Reference(
                        entries.size(), (DebugEntry) value, unitStart, form != DebugEntry.Form.REFERENCE));
                entries.add(0, OFFSET);
            }
            case FLAG -> {}
        }
    }

    /** Each has a label of its own, since the linker merges strings one by one. */
    private Symbol labelOf(String text) {
        Symbol label = stringLabels.get(text);
        if (label == null) {
            label = labels.newLabel();
            stringLabels.put(text, label);
            strings.define(label);
            strings.addString(text);
        }
        return label;
    }
}
