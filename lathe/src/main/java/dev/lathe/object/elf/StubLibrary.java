package dev.lathe.object.elf;

import dev.lathe.object.Architecture;
import dev.lathe.object.Section;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * Writes a little-endian ELF64 shared library that exports one function and one variable, and needs nothing. It is for
 * symbols that a tool looks for among a process's libraries.
 *
 * <pre>
 * first page, executable     headers, hash table, symbols, names, code
 * second page, writable      dynamic section, variable
 * not loaded                 names again, section headers
 * </pre>
 */
public final class StubLibrary {
    private static final int WORD = Long.BYTES;
    private static final int HEADER_SIZE = 64;
    private static final int SEGMENT_HEADER_SIZE = 56;
    private static final int SYMBOL_SIZE = 24;
    private static final int SEGMENT_COUNT = 4;
    private static final int ALIGNMENT = 16;

    /** The sections, in the order of their numbers from 1. */
    private enum Part {
        HASH(".hash", 5, Section.ALLOCATE, 2, Integer.BYTES),
        SYMBOLS(".dynsym", 11, Section.ALLOCATE, 3, SYMBOL_SIZE),
        NAMES(".dynstr", 3, Section.ALLOCATE, 0, 0),
        CODE(".text", 1, Section.ALLOCATE | Section.EXECUTE, 0, 0),
        DYNAMIC(".dynamic", 6, Section.ALLOCATE | Section.WRITE, 3, 2 * WORD),
        DATA(".data", 1, Section.ALLOCATE | Section.WRITE, 0, 0),
        SECTION_NAMES(".shstrtab", 3, 0, 0, 0);

        final String title;
        final int type;
        final int flags;
        final int link;
        final int entrySize;

        Part(String title, int type, int flags, int link, int entrySize) {
            this.title = title;
            this.type = type;
            this.flags = flags;
            this.link = link;
            this.entrySize = entrySize;
        }

        int number() {
            return ordinal() + 1;
        }
    }

    /** A symbol, and the bytes that it stands for. */
    public record Export(String name, ByteList contents) {}

    private final ByteList file = new ByteList();
    private final StringTable names = new StringTable();
    private final Map<Part, Long> offsets = new EnumMap<>(Part.class);
    private final Map<Part, ByteList> contents = new EnumMap<>(Part.class);
    private final Map<Part, Integer> titles = new EnumMap<>(Part.class);
    private final long pageSize;

    private StubLibrary(long pageSize) {
        this.pageSize = pageSize;
    }

    public static byte[] write(Architecture machine, long pageSize, Export function, Export variable) {
        StubLibrary library = new StubLibrary(pageSize);
        library.fill(function, variable);
        return library.write(machine);
    }

    /** The tables hold the parts' addresses, so each is laid out by its size before it is filled. */
    private void fill(Export function, Export variable) {
        int functionName = names.add(function.name);
        int variableName = names.add(variable.name);
        for (Part part : Part.values()) {
            titles.put(part, names.add(part.title));
        }
        for (int round = 0; round < 2; round++) {
            ByteList symbols = new ByteList();
            symbols.addRepeated(0, SYMBOL_SIZE);
            addSymbol(symbols, functionName, SymbolAttribute.FUNCTION, Part.CODE, function.contents.size());
            addSymbol(symbols, variableName, SymbolAttribute.OBJECT, Part.DATA, variable.contents.size());
            // One bucket, whose chain leads from symbol 1 to symbol 2.
            contents.put(Part.HASH, words(Integer.BYTES, 1, 3, 1, 0, 2, 0));
            contents.put(Part.SYMBOLS, symbols);
            contents.put(Part.NAMES, names.bytes());
            contents.put(Part.CODE, function.contents);
            contents.put(Part.DYNAMIC, dynamicSection());
            contents.put(Part.DATA, variable.contents);
            contents.put(Part.SECTION_NAMES, names.bytes());
            layOut();
        }
    }

    private void addSymbol(ByteList symbols, int name, SymbolAttribute type, Part part, int size) {
        symbols.add(name, Integer.BYTES);
        symbols.add(SymbolAttribute.GLOBAL.code() << 4 | type.code(), Short.BYTES);
        symbols.add(part.number(), Short.BYTES);
        symbols.add(offsetOf(part), WORD);
        symbols.add(size, WORD);
    }

    /** Pairs of a tag and a value: the hash table, the names, the symbols, the sizes of the last two, and the end. */
    private ByteList dynamicSection() {
        ByteList section = words(WORD, 4, offsetOf(Part.HASH), 5, offsetOf(Part.NAMES), 6, offsetOf(Part.SYMBOLS));
        section.add(words(WORD, 10, names.bytes().size(), 11, SYMBOL_SIZE, 0, 0).toArray());
        return section;
    }

    private static ByteList words(int size, long... values) {
        ByteList words = new ByteList();
        for (long value : values) {
            words.add(value, size);
        }
        return words;
    }

    private void layOut() {
        long end = HEADER_SIZE + SEGMENT_COUNT * SEGMENT_HEADER_SIZE;
        for (Part part : Part.values()) {
            offsets.put(part, Bits.alignUp(end, part == Part.DYNAMIC ? pageSize : ALIGNMENT));
            end = endOf(part);
        }
    }

    /** It is the address too. */
    private long offsetOf(Part part) {
        return offsets.getOrDefault(part, 0L);
    }

    private long endOf(Part part) {
        return offsetOf(part) + Objects.requireNonNull(contents.get(part)).size();
    }

    private byte[] write(Architecture machine) {
        long sectionHeaders = Bits.alignUp(endOf(Part.SECTION_NAMES), WORD);
        // 64 bits, little-endian, version 1; a shared library.
        file.add("\177ELF\2\1\1");
        padTo(ALIGNMENT);
        add(Short.BYTES, 3, machine.elfMachine());
        add(Integer.BYTES, 1);
        add(WORD, 0, HEADER_SIZE, sectionHeaders);
        add(Integer.BYTES, machine.elfFlags());
        add(Short.BYTES, HEADER_SIZE, SEGMENT_HEADER_SIZE, SEGMENT_COUNT, HEADER_SIZE);
        add(Short.BYTES, Part.SECTION_NAMES.number() + 1, Part.SECTION_NAMES.number());
        addSegments();
        contents.forEach((part, bytes) -> {
            padTo(offsetOf(part));
            file.add(bytes.toArray());
        });
        padTo(sectionHeaders + HEADER_SIZE);
        for (Part part : Part.values()) {
            add(Integer.BYTES, Objects.requireNonNull(titles.get(part)), part.type);
            add(WORD, part.flags, part.flags == 0 ? 0 : offsetOf(part), offsetOf(part), endOf(part) - offsetOf(part));
            add(Integer.BYTES, part.link, part == Part.SYMBOLS ? 1 : 0);
            add(WORD, WORD, part.entrySize);
        }
        return file.toArray();
    }

    private void addSegments() {
        int loaded = 1;
        int dynamic = 2;
        int stack = 0x6474e551;
        int executable = 5;
        int writable = 6;
        addSegment(loaded, executable, 0, endOf(Part.CODE), pageSize);
        addSegment(loaded, writable, offsetOf(Part.DYNAMIC), endOf(Part.DATA), pageSize);
        addSegment(dynamic, writable, offsetOf(Part.DYNAMIC), endOf(Part.DYNAMIC), WORD);
        // Without this, loading the library would make every stack executable.
        addSegment(stack, writable, 0, 0, ALIGNMENT);
    }

    private void addSegment(int type, int access, long start, long end, long alignment) {
        add(Integer.BYTES, type, access);
        add(WORD, start, start, start, end - start, end - start, alignment);
    }

    private void add(int size, long... values) {
        file.add(words(size, values).toArray());
    }

    private void padTo(long offset) {
        file.addRepeated(0, (int) offset - file.size());
    }
}
