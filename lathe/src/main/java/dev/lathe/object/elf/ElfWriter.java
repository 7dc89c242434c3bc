package dev.lathe.object.elf;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.Section;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes an image as a little-endian ELF object of 32 or 64 bits, in one pass over the stream.
 *
 * <p>The sections are, in order: the null one, the names, the symbols, the groups, the image's own, their relocations,
 * and the wide section numbers if there are too many for 16 bits. The section headers come last.
 */
public final class ElfWriter {

    /** A section's offset in the file need not be as aligned as its address, which could cost gigabytes. */
    private static final int LARGEST_FILE_ALIGNMENT = 4096;

    private static final int NAMES_SECTION = 1;
    private static final int SYMBOLS_SECTION = 2;
    private static final int FIRST_GROUP_SECTION = 3;

    private static final int TYPE_SYMBOLS = 2;
    private static final int TYPE_STRINGS = 3;
    private static final int TYPE_RELOCATIONS_WITH_ADDENDS = 4;
    private static final int TYPE_RELOCATIONS = 9;
    private static final int TYPE_GROUP = 17;
    private static final int TYPE_WIDE_SECTIONS = 18;

    private static final int FLAG_INFO_LINK = 0x40;
    private static final int FLAG_LINK_ORDER = 0x80;
    private static final int FLAG_GROUP = 0x200;

    /** A section of the file, whose contents are a section of the image or else a table. */
    private static final class FileSection {
        final ByteList table;

        @Nullable
        ImageSection contents;

        int name;
        int type;
        long flags;
        long offset;
        int link;
        int info;
        long alignment;
        int entrySize;

        FileSection(ByteList table) {
            this.table = table;
        }

        long size() {
            return contents != null ? contents.size() : table.size();
        }

        boolean takesRoom() {
            return type != Section.Type.NOBITS.code();
        }
    }

    private final Image image;
    /** The size of an address, an offset or a size. */
    private final int word;

    private final int fileHeaderSize;
    private final int sectionHeaderSize;
    private final boolean hasAddends;
    private final String relocationsPrefix;
    private final StringTable names = new StringTable();
    private final List<FileSection> sections = new ArrayList<>();
    private final Map<String, FileSection> groups = new HashMap<>();

    private ElfWriter(Image image) {
        this.image = image;
        word = image.architecture().pointerSize();
        fileHeaderSize = 40 + 3 * word;
        sectionHeaderSize = 16 + 6 * word;
        hasAddends = !image.architecture().keepsAddendsInFields();
        relocationsPrefix = hasAddends ? ".rela" : ".rel";
    }

    public static void write(Image image, OutputStream stream) throws IOException {
        ElfWriter writer = new ElfWriter(image);
        writer.collectSections();
        writer.write(stream);
    }

    private void collectSections() {
        add(0, 0, new ByteList(0), 0, 0);
        add(names.add(".strtab"), TYPE_STRINGS, names.bytes(), 1, 0);
        List<ImageSection> leaders = groupLeaders();
        int first = FIRST_GROUP_SECTION + leaders.size();
        SymbolTable symbols = new SymbolTable(image, names, first);
        FileSection table = add(names.add(".symtab"), TYPE_SYMBOLS, symbols.entries(), word, symbols.entrySize());
        table.link = NAMES_SECTION;
        table.info = symbols.localCount();
        int groupName = leaders.isEmpty() ? 0 : names.add(".group");
        for (ImageSection leader : leaders) {
            addGroup(groupName, leader, symbols);
        }
        for (ImageSection section : image.sections()) {
            addContents(section, first);
        }
        for (ImageSection section : image.sections()) {
            if (!section.relocations().isEmpty()) {
                addRelocations(section, first + section.index(), symbols);
            }
        }
        ByteList wide = symbols.wideSections();
        if (wide != null) {
            int name = names.add(".symtab_shndx");
            add(name, TYPE_WIDE_SECTIONS, wide, Integer.BYTES, Integer.BYTES).link = SYMBOLS_SECTION;
        }
    }

    /** The first section of each group. */
    private List<ImageSection> groupLeaders() {
        Set<String> seen = new HashSet<>();
        List<ImageSection> leaders = new ArrayList<>();
        for (ImageSection section : image.sections()) {
            if (section.signature() != null && seen.add(section.description().group())) {
                leaders.add(section);
            }
        }
        return leaders;
    }

    private FileSection add(int name, int type, ByteList table, long alignment, int entrySize) {
        FileSection section = new FileSection(table);
        section.name = name;
        section.type = type;
        section.alignment = alignment;
        section.entrySize = entrySize;
        sections.add(section);
        return section;
    }

    private void addGroup(int name, ImageSection leader, SymbolTable symbols) {
        FileSection group = add(name, TYPE_GROUP, new ByteList(), Integer.BYTES, Integer.BYTES);
        group.table.add(leader.description().comdat() ? 1 : 0, Integer.BYTES);
        group.link = SYMBOLS_SECTION;
        group.info = symbols.numberOf(Objects.requireNonNull(leader.signature()));
        groups.put(leader.description().group(), group);
    }

    /** Makes the last section a member of the group of {@code model}, if that has one. */
    private void joinGroupOf(ImageSection model) {
        FileSection group = groups.get(model.description().group());
        if (group != null) {
            sections.getLast().flags |= FLAG_GROUP;
            group.table.add(sections.size() - 1, Integer.BYTES);
        }
    }

    private void addContents(ImageSection contents, int first) {
        Section description = contents.description();
        // The name of the relocations ends in that of their section, so one string serves both.
        String prefix = contents.relocations().isEmpty() ? "" : relocationsPrefix;
        int name = names.add(prefix + description.name()) + prefix.length();
        FileSection section =
                add(name, description.type().code(), new ByteList(0), contents.alignment(), description.entrySize());
        section.contents = contents;
        section.flags = Integer.toUnsignedLong(description.flags());
        ImageSection link = contents.link();
        if (link != null) {
            section.flags |= FLAG_LINK_ORDER;
            section.link = first + link.index();
        }
        joinGroupOf(contents);
    }

    private void addRelocations(ImageSection contents, int number, SymbolTable symbols) {
        int entrySize = (hasAddends ? 3 : 2) * word;
        int typeBits = word == Long.BYTES ? Integer.SIZE : Byte.SIZE;
        ByteList table = new ByteList(contents.relocations().size() * entrySize);
        for (ImageSection.Relocation relocation : contents.relocations()) {
            table.add(relocation.offset(), word);
            table.add((long) symbols.numberOf(relocation.symbol()) << typeBits | relocation.type(), word);
            if (hasAddends) {
                table.add(relocation.addend(), word);
            }
        }
        int name = sections.get(number).name - relocationsPrefix.length();
        FileSection section =
                add(name, hasAddends ? TYPE_RELOCATIONS_WITH_ADDENDS : TYPE_RELOCATIONS, table, word, entrySize);
        section.flags = FLAG_INFO_LINK;
        section.link = SYMBOLS_SECTION;
        section.info = number;
        joinGroupOf(contents);
    }

    private void write(OutputStream stream) throws IOException {
        List<FileSection> real = sections.subList(1, sections.size());
        long end = fileHeaderSize;
        for (FileSection section : real) {
            section.offset = Bits.alignUp(end, Math.min(section.alignment, LARGEST_FILE_ALIGNMENT));
            end = section.takesRoom() ? section.offset + section.size() : end;
        }
        long headersOffset = Bits.alignUp(end, word);
        checkFits(headersOffset);
        for (FileSection section : real) {
            checkFits(section.size());
        }
        stream.write(fileHeader(headersOffset).toArray());
        long written = fileHeaderSize;
        for (FileSection section : real) {
            if (section.takesRoom()) {
                ImageSection.writeZeros(stream, section.offset - written);
                if (section.contents != null) {
                    section.contents.writeContents(stream);
                } else {
                    section.table.writeTo(stream, 0, section.table.size());
                }
                written = section.offset + section.size();
            }
        }
        ImageSection.writeZeros(stream, headersOffset - written);
        ByteList headers = sectionHeaders();
        headers.writeTo(stream, 0, headers.size());
    }

    private void checkFits(long size) {
        if (!Bits.fitsUnsigned(size, word * Byte.SIZE)) {
            throw new UnsupportedInputException(null, "the module is too large for a 32-bit object file");
        }
    }

    private boolean hasManySections() {
        return sections.size() >= SymbolTable.FIRST_RESERVED_SECTION;
    }

    private ByteList fileHeader(long headersOffset) {
        ByteList header = new ByteList(fileHeaderSize);
        header.add("\177ELF");
        header.add(word / Integer.BYTES);
        // Little-endian, version 1.
        header.add("\1\1");
        int system = image.architecture().elfSystem();
        header.add(system == 0 && usesGnuExtensions() ? 3 : system, Short.BYTES);
        header.addRepeated(0, 7);
        // A relocatable file.
        header.add(1, Short.BYTES);
        header.add(image.architecture().elfMachine(), Short.BYTES);
        header.add(1, Integer.BYTES);
        // No entry point, and no program headers.
        header.addRepeated(0, 2 * word);
        header.add(headersOffset, word);
        header.add(image.architecture().elfFlags(), Integer.BYTES);
        header.add(fileHeaderSize, Short.BYTES);
        header.addRepeated(0, 2 * Short.BYTES);
        header.add(sectionHeaderSize, Short.BYTES);
        header.add(hasManySections() ? 0 : sections.size(), Short.BYTES);
        header.add(NAMES_SECTION, Short.BYTES);
        return header;
    }

    /** GNU's linker honours these only in a file that declares GNU's ABI. */
    private boolean usesGnuExtensions() {
        for (ImageSection section : image.sections()) {
            if (section.description().has(Section.RETAIN)) {
                return true;
            }
        }
        for (ImageSymbol symbol : image.symbols()) {
            if (symbol.type() == SymbolAttribute.INDIRECT_FUNCTION) {
                return true;
            }
        }
        return false;
    }

    private ByteList sectionHeaders() {
        ByteList headers = new ByteList(sections.size() * sectionHeaderSize);
        for (FileSection section : sections) {
            boolean holdsCount = section == sections.getFirst() && hasManySections();
            headers.add(section.name, Integer.BYTES);
            headers.add(section.type, Integer.BYTES);
            headers.add(section.flags, word);
            headers.add(0, word);
            headers.add(section.offset, word);
            headers.add(holdsCount ? sections.size() : section.size(), word);
            headers.add(section.link, Integer.BYTES);
            headers.add(section.info, Integer.BYTES);
            headers.add(section.alignment, word);
            headers.add(section.entrySize, word);
        }
        return headers;
    }
}
