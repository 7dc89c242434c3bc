package dev.lathe.object.elf;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.Section;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Writes an image as a little-endian ELF object of 32 or 64 bits.
 *
 * <p>The sections are, in order: the null one, the names, the symbols, the groups, the image's own, their relocations,
 * and the wide section numbers if there are too many for 16 bits. The section headers come last.
 */
public final class ElfWriter {

    /** A section's offset in the file need not be as aligned as its address, which could cost gigabytes. */
    private static final int LARGEST_FILE_ALIGNMENT = 4096;

    private static final int SYMBOLS_SECTION = 2;
    private static final int FIRST_GROUP_SECTION = 3;

    private static final int TYPE_RELOCATIONS = 9;
    private static final int TYPE_GROUP = 17;
    private static final int TYPE_WIDE_SECTIONS = 18;

    private static final int FLAG_INFO_LINK = 0x40;
    private static final int FLAG_LINK_ORDER = 0x80;
    private static final int FLAG_GROUP = 0x200;

    private final Image image;
    /** The size of an address, an offset or a size. */
    private final int word;

    private final ElfHeaders headers;
    private final boolean hasAddends;
    private final String relocationsPrefix;
    private final StringTable names = new StringTable();
    private final List<FileSection> sections = new ArrayList<>();
    private final Map<String, FileSection> groups = new HashMap<>();

    private ElfWriter(Image image) {
        this.image = image;
        word = image.architecture().pointerSize();
        headers = new ElfHeaders(image, sections);
        hasAddends = !image.architecture().keepsAddendsInFields();
        relocationsPrefix = hasAddends ? ".rela" : ".rel";
    }

    public static ByteList write(Image image) {
        ElfWriter writer = new ElfWriter(image);
        writer.collectSections();
        return writer.write();
    }

    private void collectSections() {
        add(0, 0, new ByteList(0), 0, 0);
        add(names.add(".strtab"), FileSection.TYPE_STRINGS, names.bytes(), 1, 0);
        List<ImageSection> leaders = groupLeaders();
        int first = FIRST_GROUP_SECTION + leaders.size();
        SymbolTable symbols = new SymbolTable(image, names, first);
        FileSection table =
                add(names.add(".symtab"), FileSection.TYPE_SYMBOLS, symbols.entries(), word, symbols.entrySize());
        table.link = ElfHeaders.NAMES_SECTION;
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
        FileSection section = new FileSection(name, type, table, alignment, entrySize);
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

        ByteList table = new ByteList(contents.relocations().size() * entrySize);
        for (ImageSection.Relocation relocation : contents.relocations()) {
            addRelocation(table, relocation, symbols);
        }
        int name = sections.get(number).name - relocationsPrefix.length();
        FileSection section = add(
                name,
                hasAddends ? FileSection.TYPE_RELOCATIONS_WITH_ADDENDS : TYPE_RELOCATIONS,
                table,
                word,
                entrySize);
        section.flags = FLAG_INFO_LINK;
        section.link = SYMBOLS_SECTION;
        section.info = number;
        joinGroupOf(contents);
    }

    private void addRelocation(ByteList table, ImageSection.Relocation relocation, SymbolTable symbols) {
        int typeBits = word == Long.BYTES ? Integer.SIZE : Byte.SIZE;
        table.add(relocation.offset(), word);
        table.add((long) symbols.numberOf(relocation.symbol()) << typeBits | relocation.type(), word);
        if (hasAddends) {
            table.add(relocation.addend(), word);
        }
    }

    private ByteList write() {
        List<FileSection> real = sections.subList(1, sections.size());
        long end = headers.fileHeaderSize();
        for (FileSection section : real) {
            section.offset = Bits.alignUp(end, Math.min(section.alignment, LARGEST_FILE_ALIGNMENT));
            end = section.takesRoom() ? section.offset + section.size() : end;
            if (!Bits.fitsUnsigned(section.size(), word * Byte.SIZE)) {
                throw new UnsupportedInputException(null, "the module is too large for a 32-bit object file");
            }
        }
        return headers.file(new ByteList(0), real, end);
    }
}
