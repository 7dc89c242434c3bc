package dev.lathe.emit;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.StackMapSite;
import dev.lathe.mir.StackMapSite.Entry;
import dev.lathe.mir.StackMapSite.Form;
import dev.lathe.object.Expression;
import dev.lathe.object.Fragment;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import dev.lathe.target.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The stack maps of a module, in version 3 of LLVM's format. Functions add their records from any thread; the section
 * is written once, since its tables come before all records.
 *
 * <p>Unlike LLVM's, the section is writable: it holds the addresses of functions, which a position-independent
 * executable has to relocate.
 */
public final class StackMapSection {
    public static final String NAME = ".llvm_stackmaps";

    /** LLVM's assembler has a read-only section of this name built in; the number makes this another. */
    private static final Section MAPS = Section.of(NAME, Section.Type.PROGBITS, Section.ALLOCATE | Section.WRITE)
            .numbered(1);

    private static final Symbol START = new Symbol("__LLVM_StackMaps", true, false, Symbol.ThreadModel.NONE);

    /** The format does not say how large a patchpoint is, so code for this process has a word for each record here. */
    private static final Section PATCH_SIZES = Section.of(".lathe_patch_sizes", Section.Type.PROGBITS, 0);

    private static final int VERSION = 3;
    private static final int ALIGNMENT = 8;

    // The kinds of location.
    private static final int REGISTER = 1;
    private static final int DIRECT = 2;
    private static final int INDIRECT = 3;
    private static final int CONSTANT = 4;
    private static final int CONSTANT_INDEX = 5;

    private record Location(int kind, int size, int dwarfNumber, long number) {}

    /** Here {@code liveOuts} has the size of each register by its DWARF number. */
    private record MapRecord(
            long id, Symbol label, int patchSize, List<Location> locations, SortedMap<Integer, Integer> liveOuts) {}

    private record MappedFunction(Symbol symbol, long stackSize, List<MapRecord> records) {}

    private final IdentityHashMap<Fragment, MappedFunction> functions = new IdentityHashMap<>(0);

    StackMapSection() {}

    /**
     * For each record of an image that was compiled for this process, in order: the bytes that it reserves if it is a
     * patchpoint, and otherwise 0.
     */
    public static int[] reservedBytes(Image image) {
        byte[] contents = {};
        for (ImageSection section : image.sections()) {
            if (section.description().equals(PATCH_SIZES)) {
                contents = section.contents();
            }
        }
        int[] sizes = new int[contents.length / Integer.BYTES];
        ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(sizes);
        return sizes;
    }

    /** Keeps the records of the function that a fragment holds, if it has any. */
    void add(Fragment fragment, PassContext context) {
        List<Instruction> sites = StackMapSite.allIn(context.function());
        if (sites.isEmpty()) {
            return;
        }
        List<MapRecord> records = new ArrayList<>();
        for (Instruction site : sites) {
            records.add(recordOf(site, context.target()));
        }
        long stackSize =
                sites.getFirst().attachment(StackMapSite.class).knownOutcome().stackSize();
        synchronized (functions) {
            functions.put(
                    fragment, new MappedFunction(context.function().header().symbol(), stackSize, records));
        }
    }

    private static MapRecord recordOf(Instruction instruction, Target target) {
        StackMapSite site = instruction.attachment(StackMapSite.class);
        RegisterFile file = target.registers();
        List<Location> locations = new ArrayList<>();
        for (Entry entry : site.entries()) {
            int register = entry.form() == Form.VALUE ? instruction.register(entry.operand()) : entry.base();
            int number =
                    entry.form() == Form.CONSTANT ? 0 : file.register(register).dwarfNumber();
            locations.add(new Location(kindOf(entry), entry.size(), number, entry.number()));
        }
        SortedMap<Integer, Integer> liveOuts = new TreeMap<>();
        for (int register : site.knownOutcome().liveOuts().toArray()) {
            liveOuts.merge(
                    file.register(register).dwarfNumber(), target.allocation().registerBytes(register), Math::max);
        }
        int patchSize = site.kind() == StackMapSite.Kind.PATCHPOINT ? site.bytes() : 0;
        return new MapRecord(site.id(), site.knownOutcome().label(), patchSize, locations, liveOuts);
    }

    private static int kindOf(Entry entry) {
        return switch (entry.form()) {
            case VALUE -> REGISTER;
            case ADDRESS -> DIRECT;
            case CONTENTS -> INDIRECT;
            case CONSTANT -> Bits.fitsSigned(entry.number(), Integer.SIZE) ? CONSTANT : CONSTANT_INDEX;
        };
    }

    /** Writes the section for those of the fragments that have records, in their order. */
    void write(List<Fragment> fragments, Output output, int pointerSize, boolean inProcess) {
        List<MappedFunction> mapped = new ArrayList<>();
        for (int index = 0; index < fragments.size() && !functions.isEmpty(); index++) {
            MappedFunction function = functions.get(fragments.get(index));
            if (function != null) {
                mapped.add(function);
            }
        }
        if (mapped.isEmpty()) {
            return;
        }
        List<MapRecord> records = new ArrayList<>();
        mapped.forEach(function -> records.addAll(function.records()));
        Map<Long, Integer> constants = largeConstants(records);
        writeTables(mapped, constants, records.size(), pointerSize, output);
        for (MappedFunction function : mapped) {
            for (MapRecord record : function.records()) {
                writeRecord(record, function.symbol(), constants, output);
            }
        }
        if (inProcess) {
            output.switchTo(PATCH_SIZES);
            records.forEach(record -> output.integer(record.patchSize(), Integer.BYTES));
        }
    }

    /** With their indices, in that order. */
    private static Map<Long, Integer> largeConstants(List<MapRecord> records) {
        Map<Long, Integer> constants = new LinkedHashMap<>();
        for (MapRecord record : records) {
            for (Location location : record.locations()) {
                if (location.kind() == CONSTANT_INDEX) {
                    constants.putIfAbsent(location.number(), constants.size());
                }
            }
        }
        return constants;
    }

    private static void writeTables(
            List<MappedFunction> mapped,
            Map<Long, Integer> constants,
            int recordCount,
            int pointerSize,
            Output output) {
        output.switchTo(MAPS);
        output.align(ALIGNMENT);
        output.define(START);
        output.integer(VERSION, 1);
        output.fill(3, 0);
        output.integer(mapped.size(), 4);
        output.integer(constants.size(), 4);
        output.integer(recordCount, 4);
        for (MappedFunction function : mapped) {
            output.value(Expression.of(function.symbol()), pointerSize);
            output.fill(8 - pointerSize, 0);
            output.integer(function.stackSize(), 8);
            output.integer(function.records().size(), 8);
        }
        constants.keySet().forEach(constant -> output.integer(constant, 8));
    }

    private static void writeRecord(MapRecord record, Symbol function, Map<Long, Integer> constants, Output output) {
        output.integer(record.id(), 8);
        output.value(Expression.difference(record.label(), function), 4);
        output.integer(0, 2);
        output.integer(record.locations().size(), 2);
        for (Location location : record.locations()) {
            output.integer(location.kind(), 1);
            output.integer(0, 1);
            output.integer(location.size(), 2);
            output.integer(location.dwarfNumber(), 2);
            output.integer(0, 2);
            boolean isIndex = location.kind() == CONSTANT_INDEX;
            output.integer(isIndex ? Objects.requireNonNull(constants.get(location.number())) : location.number(), 4);
        }
        output.align(ALIGNMENT);
        output.integer(0, 2);
        output.integer(record.liveOuts().size(), 2);
        record.liveOuts().forEach((dwarfNumber, size) -> {
            output.integer(dwarfNumber, 2);
            output.integer(0, 1);
            output.integer(size, 1);
        });
        output.align(ALIGNMENT);
    }
}
