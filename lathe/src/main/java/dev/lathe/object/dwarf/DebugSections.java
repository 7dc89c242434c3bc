package dev.lathe.object.dwarf;

import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import java.util.ArrayList;
import java.util.List;

/** Writes the sections of a file's debug information. */
public final class DebugSections {
    private static final int OFFSET = Integer.BYTES;
    private static final int START_AND_LENGTH = 7;
    /** How many operands each standard opcode of a line program has. */
    private static final int[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};

    private final DwarfFormat format;
    private final Output output;
    private final List<DebugUnit> units;
    private final List<DebugBytes> ranges = new ArrayList<>();
    private final List<DebugBytes> locations = new ArrayList<>();

    private DebugSections(DwarfFormat format, List<DebugUnit> units, Output output) {
        this.format = format;
        this.output = output;
        this.units = units;
    }

    /** Every entry that is referred to must be in one of the units. */
    public static void write(DwarfFormat format, List<DebugUnit> units, Output output) {
        new DebugSections(format, units, output).write();
    }

    private void write() {
        List<Symbol> lineTables = new ArrayList<>();
        for (DebugUnit unit : units) {
            lineTables.add(output.newLabel());
            unit.root.offset(DwarfAttribute.LINE_TABLE, Expression.of(lineTables.getLast()));
            describeCode(unit);
        }
        EntryEncoder encoder = new EntryEncoder(format, output);
        encoder.encode(units);
        write(section(".debug_abbrev"), encoder.abbreviations);
        write(section(".debug_info"), encoder.entries);
        write(section(".debug_str").withFlags(Section.STRINGS).merging(1), encoder.strings);
        writeLists(format.isFive() ? ".debug_rnglists" : ".debug_ranges", ranges);
        writeLists(format.isFive() ? ".debug_loclists" : ".debug_loc", locations);
        output.switchTo(section(".debug_line"));
        for (int index = 0; index < units.size(); index++) {
            output.define(lineTables.get(index));
            writeLineTable(units.get(index));
        }
    }

    private static Section section(String name) {
        return Section.of(name, Section.Type.PROGBITS, 0);
    }

    private void write(Section section, DebugBytes contents) {
        if (contents.size() > 0) {
            output.switchTo(section);
            contents.writeTo(output, null);
        }
    }

    private void describeCode(DebugUnit unit) {
        if (unit.code.isEmpty()) {
            return;
        }
        Symbol label = output.newLabel();
        DebugBytes list = new DebugBytes();
        list.define(label);
        ranges.add(list);
        for (DebugCode function : unit.code) {
            if (format.isFive()) {
                list.add(START_AND_LENGTH).add(function.start(), format.addressSize());
                list.addUnsigned(function.length());
            } else {
                list.add(function.start(), format.addressSize()).add(function.end(), format.addressSize());
            }
            addUnlessEmpty(ranges, function.ranges().bytes);
            addUnlessEmpty(locations, function.locations().bytes);
        }
        AddressLists.close(list, format);
        unit.root.address(DwarfAttribute.LOW_ADDRESS, Expression.of(0));
        unit.root.offset(DwarfAttribute.RANGES, Expression.of(label));
    }

    private static void addUnlessEmpty(List<DebugBytes> parts, DebugBytes part) {
        if (part.size() > 0) {
            parts.add(part);
        }
    }

    /** All units share one table, in which they find their lists by offset and not by index. */
    private void writeLists(String name, List<DebugBytes> parts) {
        if (parts.isEmpty()) {
            return;
        }
        output.switchTo(section(name));
        Symbol end = format.isFive() ? openTable() : output.newLabel();
        if (format.isFive()) {
            output.integer(0, Integer.BYTES);
        }
        for (DebugBytes part : parts) {
            part.writeTo(output, null);
        }
        output.define(end);
    }

    /** Writes the length and the version that a table starts with, and gives the label for its end. */
    private Symbol openTable() {
        Symbol start = output.newLabel();
        Symbol end = output.newLabel();
        output.value(Expression.difference(end, start), OFFSET);
        output.define(start);
        output.integer(format.version(), Short.BYTES);
        if (format.isFive()) {
            output.integer(format.addressSize(), 1);
            // No segments.
            output.integer(0, 1);
        }
        return end;
    }

    private void writeLineTable(DebugUnit unit) {
        for (DebugCode function : unit.code) {
            function.lines().bytes.enterFiles(unit.files);
        }
        // Addresses count in bytes, an instruction is one operation, and a row is a statement unless it says not.
        DebugBytes header = new DebugBytes().add(1).add(1).add(1);
        header.add(LineProgram.LINE_BASE).add(LineProgram.LINE_RANGE).add(LineProgram.FIRST_SPECIAL);
        for (int count : OPERAND_COUNTS) {
            header.add(count);
        }
        unit.files.addTo(header);
        Symbol end = openTable();
        output.integer(header.size(), OFFSET);
        header.writeTo(output, null);
        for (DebugCode function : unit.code) {
            function.lines().bytes.writeTo(output, unit.files);
        }
        output.define(end);
    }
}
