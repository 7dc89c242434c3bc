package dev.lathe.object.elf;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.DynamicRelocations;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.Section;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Links one image into a 64-bit ELF shared object, which is what AMD's runtime loads as a code object, and what
 * gdb must find in a process that has a JIT.
 *
 * <p>There are three segments, each from a page of its own, and a loaded section's address is its offset in the file.
 *
 * <pre>
 * read-only   headers, notes, constants, .dynsym, .dynstr, .hash, .rela.dyn
 * code
 * writable    data, .got, .dynamic, and last what holds only zeros
 * not loaded  names, .symtab, debug information
 * </pre>
 */
public final class SharedObjectWriter {
    private static final int CODE_OBJECT_PAGE_SIZE = 4096;
    private static final int FIRST_IMAGE_SECTION = 2;
    private static final int SYMBOL_SIZE = 24;

    private static final int TYPE_HASH = 5;
    private static final int TYPE_DYNAMIC = 6;
    private static final int TYPE_DYNAMIC_SYMBOLS = 11;

    private static final int SEGMENT_LOADED = 1;
    private static final int SEGMENT_DYNAMIC = 2;
    private static final int SEGMENT_NOTE = 4;
    private static final int SEGMENT_STACK = 0x6474e551;
    /** Three are loaded, and the others tell of {@code .dynamic} and the stack. */
    private static final int SEGMENTS_BESIDE_NOTES = 5;

    private static final int MAY_EXECUTE = 1;
    private static final int MAY_WRITE = 2;
    private static final int MAY_READ = 4;

    /** The tags of {@code .dynamic}. */
    private static final int HASH = 4;

    private static final int STRINGS = 5;
    private static final int SYMBOLS = 6;
    private static final int RELOCATIONS = 7;
    private static final int RELOCATIONS_SIZE = 8;
    private static final int RELOCATION_SIZE = 9;
    private static final int STRINGS_SIZE = 10;
    private static final int SYMBOL_ENTRY_SIZE = 11;

    private static final int READ_ONLY = Section.ALLOCATE;
    private static final int CODE = Section.ALLOCATE | Section.EXECUTE;
    private static final int WRITABLE = Section.ALLOCATE | Section.WRITE;

    private final Image image;
    private final long pageSize;
    private final SharedObjectLinks links;
    private final StringTable names = new StringTable();
    private final List<FileSection> sections = new ArrayList<>();
    private final ElfHeaders headers;
    private final ByteList segments = new ByteList();

    private final FileSection dynamicSymbols;
    private final FileSection dynamicNames;
    private final FileSection hash;
    private final FileSection relocations;
    private final FileSection slots;
    private final FileSection dynamic;
    private final FileSection symbols;

    private SharedObjectWriter(Image image, long pageSize) {
        this.image = image;
        this.pageSize = pageSize;
        links = new SharedObjectLinks(image);
        headers = new ElfHeaders(image, sections);
        add("", 0, 0, 0, 0);
        add(".strtab", FileSection.TYPE_STRINGS, 0, 1, 0).table = names.bytes();
        for (ImageSection contents : image.sections()) {
            Section description = contents.description();
            int flags = description.flags() & (CODE | WRITABLE);
            add(description.name(), description.type().code(), flags, contents.alignment(), 0).contents = contents;
        }
        dynamicSymbols = add(".dynsym", TYPE_DYNAMIC_SYMBOLS, READ_ONLY, Long.BYTES, SYMBOL_SIZE);
        dynamicNames = add(".dynstr", FileSection.TYPE_STRINGS, READ_ONLY, 1, 0);
        hash = add(".hash", TYPE_HASH, READ_ONLY, Integer.BYTES, Integer.BYTES);
        relocations = add(
                ".rela.dyn",
                FileSection.TYPE_RELOCATIONS_WITH_ADDENDS,
                READ_ONLY,
                Long.BYTES,
                SharedObjectLinks.RELOCATION_SIZE);
        slots = add(".got", Section.Type.PROGBITS.code(), WRITABLE, Long.BYTES, 0);
        dynamic = add(".dynamic", TYPE_DYNAMIC, WRITABLE, Long.BYTES, 2 * Long.BYTES);
        symbols = add(".symtab", FileSection.TYPE_SYMBOLS, 0, Long.BYTES, SYMBOL_SIZE);
        slots.table.addRepeated(0, links.tableSize());
        dynamicSymbols.link = sections.indexOf(dynamicNames);
        dynamicSymbols.info = 1;
        dynamic.link = dynamicSymbols.link;
        hash.link = sections.indexOf(dynamicSymbols);
        relocations.link = hash.link;
        symbols.link = ElfHeaders.NAMES_SECTION;
    }

    /** A code object. */
    public static byte[] write(Image image) {
        if (!(image.architecture() instanceof DynamicRelocations)) {
            throw new UnsupportedInputException(null, "this target has no code objects");
        }
        return write(image, CODE_OBJECT_PAGE_SIZE);
    }

    /** An image may have relocations only if its architecture knows {@link DynamicRelocations}. */
    public static byte[] write(Image image, long pageSize) {
        SharedObjectWriter writer = new SharedObjectWriter(image, pageSize);
        if (writer.sections.size() >= SymbolTable.FIRST_RESERVED_SECTION) {
            throw new UnsupportedInputException(null, "the module has too many sections for a code object");
        }
        // The tables hold addresses, which in turn depend on the tables' sizes.
        writer.fillDynamicTables();
        long loadedEnd = writer.placeSegments();
        writer.fillDynamicTables();
        return writer.finish(loadedEnd);
    }

    private FileSection add(String name, int type, int flags, long alignment, int entrySize) {
        FileSection section = new FileSection(names.add(name), type, new ByteList(0), alignment, entrySize);
        section.flags = flags;
        sections.add(section);
        return section;
    }

    private void fillDynamicTables() {
        List<ImageSymbol> exported = links.exported();
        StringTable exportedNames = new StringTable();
        SymbolTable table = new SymbolTable(image, "", exported, exportedNames, FIRST_IMAGE_SECTION, links.addresses);
        dynamicSymbols.table = table.entries();
        dynamicNames.table = exportedNames.bytes();
        hash.table = hashTableOf(exported);
        relocations.table = links.forLoader(table);
        dynamic.table = new ByteList();
        addTag(HASH, hash.address);
        addTag(SYMBOLS, dynamicSymbols.address);
        addTag(SYMBOL_ENTRY_SIZE, SYMBOL_SIZE);
        addTag(STRINGS, dynamicNames.address);
        addTag(STRINGS_SIZE, dynamicNames.size());
        addTag(RELOCATIONS, relocations.address);
        addTag(RELOCATIONS_SIZE, relocations.size());
        addTag(RELOCATION_SIZE, SharedObjectLinks.RELOCATION_SIZE);
        addTag(0, 0);
    }

    private void addTag(int tag, long value) {
        dynamic.table.add(tag, Long.BYTES);
        dynamic.table.add(value, Long.BYTES);
    }

    /** System V's: the two counts, the first symbol of each bucket, and for each symbol the next in its bucket. */
    private static ByteList hashTableOf(List<ImageSymbol> exported) {
        int count = exported.size() + 1;
        int[] words = new int[2 + 2 * count];
        words[0] = count;
        words[1] = count;
        for (int number = 1; number < count; number++) {
            int bucket = 2 + hashOf(exported.get(number - 1).name()) % count;
            words[2 + count + number] = words[bucket];
            words[bucket] = number;
        }
        ByteList table = new ByteList();
        for (int word : words) {
            table.add(word, Integer.BYTES);
        }
        return table;
    }

    private static int hashOf(String name) {
        int value = 0;
        for (int index = 0; index < name.length(); index++) {
            value = (value << 4) + name.charAt(index);
            value ^= (value >>> 24) & 0xf0;
        }
        return value & 0x0fff_ffff;
    }

    /** Gives the offset at which the loaded bytes end. */
    private long placeSegments() {
        List<FileSection> notes = sections.stream()
                .filter(section -> section.type == Section.Type.NOTE.code() && section.flags == READ_ONLY)
                .toList();
        long end = headers.fileHeaderSize()
                + (long) (SEGMENTS_BESIDE_NOTES + notes.size()) * ElfHeaders.SEGMENT_HEADER_SIZE;
        end = placeSegment(READ_ONLY, MAY_READ, 0, end);
        end = Bits.alignUp(end, pageSize);
        end = placeSegment(CODE, MAY_READ | MAY_EXECUTE, end, end);
        end = Bits.alignUp(end, pageSize);
        end = placeSegment(WRITABLE, MAY_READ | MAY_WRITE, end, end);
        addSegment(SEGMENT_DYNAMIC, MAY_READ | MAY_WRITE, dynamic.address, dynamic.size(), dynamic.size(), Long.BYTES);
        // Without this, loading the file would make every stack executable.
        addSegment(SEGMENT_STACK, MAY_READ | MAY_WRITE, 0, 0, 0, 0);
        for (FileSection note : notes) {
            addSegment(SEGMENT_NOTE, MAY_READ, note.address, note.size(), note.size(), Integer.BYTES);
        }
        for (ImageSection section : image.sections()) {
            links.addresses[section.index()] = sections.get(FIRST_IMAGE_SECTION + section.index()).address;
        }
        links.tableAddress = slots.address;
        return end;
    }

    /** Places the sections of one kind from {@code firstFree} on, and gives the end of those that the file holds. */
    private long placeSegment(int kind, int permissions, long start, long firstFree) {
        long fileEnd = place(kind, true, firstFree);
        long memoryEnd = place(kind, false, fileEnd);
        addSegment(SEGMENT_LOADED, permissions, start, fileEnd - start, memoryEnd - start, pageSize);
        return kind == WRITABLE ? fileEnd : memoryEnd;
    }

    private long place(int kind, boolean takingRoom, long firstFree) {
        long end = firstFree;
        for (FileSection section : sections.subList(1, sections.size())) {
            if (kindOf(section) == kind && section.takesRoom() == takingRoom) {
                section.offset = Bits.alignUp(end, section.alignment);
                section.address = kind == 0 ? 0 : section.offset;
                end = section.offset + section.size();
            }
        }
        return end;
    }

    /** 0 for a section that is not loaded. */
    private int kindOf(FileSection section) {
        if ((section.flags & Section.ALLOCATE) == 0) {
            return 0;
        } else if (section.flags == (CODE | WRITABLE) || section.alignment > pageSize) {
            throw new UnsupportedInputException(
                    null, "a code object has no writable code, and aligns nothing to more than a page");
        }
        return (int) section.flags;
    }

    private void addSegment(int type, int permissions, long address, long fileSize, long memorySize, long alignment) {
        segments.add(type, Integer.BYTES);
        segments.add(permissions, Integer.BYTES);
        // The offset in the file, and the virtual and the physical address.
        for (long value : new long[] {address, address, address, fileSize, memorySize, alignment}) {
            segments.add(value, Long.BYTES);
        }
    }

    private byte[] finish(long loadedEnd) {
        SymbolTable all = new SymbolTable(
                image, image.sourceFile(), image.symbols(), names, FIRST_IMAGE_SECTION, links.addresses);
        symbols.table = all.entries();
        symbols.info = all.localCount();
        long end = place(0, true, loadedEnd);
        List<FileSection> inOrder = new ArrayList<>(sections);
        inOrder.sort(Comparator.comparingLong(section -> section.offset));
        byte[] file = headers.file(segments, inOrder, end).toArray();
        for (FileSection section : sections) {
            if (section.contents != null) {
                links.apply(section.contents, file, section.offset);
            }
        }
        return file;
    }
}
