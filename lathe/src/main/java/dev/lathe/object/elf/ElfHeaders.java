package dev.lathe.object.elf;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.Section;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.List;

/** Puts the sections of a little-endian ELF file of 32 or 64 bits between its header and theirs. */
final class ElfHeaders {
    /** The section that holds the names of all sections. */
    static final int NAMES_SECTION = 1;

    /** Only files of 64 bits have segments here. */
    static final int SEGMENT_HEADER_SIZE = 56;

    private static final int RELOCATABLE = 1;
    private static final int SHARED = 3;
    private static final int GNU_SYSTEM = 3;
    /** A file is built in one array. */
    private static final int LARGEST_FILE = Integer.MAX_VALUE - 8;

    private final Image image;
    private final List<FileSection> sections;
    private final int word;

    /** The list may still grow. */
    ElfHeaders(Image image, List<FileSection> sections) {
        this.image = image;
        this.sections = sections;
        word = image.architecture().pointerSize();
    }

    int fileHeaderSize() {
        return 40 + 3 * word;
    }

    private int sectionHeaderSize() {
        return 16 + 6 * word;
    }

    private boolean hasManySections() {
        return sections.size() >= SymbolTable.FIRST_RESERVED_SECTION;
    }

    /**
     * The whole file, once the sections have their offsets. One with segments is a shared object, any other relocatable.
     *
     * @param inOrder the sections by rising offset
     * @param end where the last of them ends
     */
    ByteList file(ByteList segments, List<FileSection> inOrder, long end) {
        long headersOffset = Bits.alignUp(end, word);
        long size = headersOffset + (long) sections.size() * sectionHeaderSize();
        if (size > LARGEST_FILE) {
            throw new UnsupportedInputException(null, "the output would be larger than 2 GiB");
        }
        ByteList file = new ByteList((int) size);
        addFileHeader(file, segments.size() / SEGMENT_HEADER_SIZE, headersOffset);
        file.add(segments, 0, segments.size());
        for (FileSection section : inOrder) {
            if (section.takesRoom() && section.size() > 0) {
                section.addTo(file);
            }
        }
        FileSection.padTo(file, headersOffset);
        for (FileSection section : sections) {
            addSectionHeader(file, section);
        }
        return file;
    }

    private void addFileHeader(ByteList header, int segmentCount, long sectionHeadersOffset) {
        header.add("\177ELF");
        header.add(word / Integer.BYTES);
        // Little-endian, version 1.
        header.add("\1\1");
        int system = image.architecture().elfSystem();
        header.add((system == 0 && usesGnuExtensions()) ? GNU_SYSTEM : system, Short.BYTES);
        header.addRepeated(0, 7);
        header.add(segmentCount == 0 ? RELOCATABLE : SHARED, Short.BYTES);
        header.add(image.architecture().elfMachine(), Short.BYTES);
        header.add(1, Integer.BYTES);
        // No entry point.
        header.add(0, word);
        header.add(segmentCount == 0 ? 0 : fileHeaderSize(), word);
        header.add(sectionHeadersOffset, word);
        header.add(image.architecture().elfFlags(), Integer.BYTES);
        header.add(fileHeaderSize(), Short.BYTES);
        header.add(segmentCount == 0 ? 0 : SEGMENT_HEADER_SIZE, Short.BYTES);
        header.add(segmentCount, Short.BYTES);
        header.add(sectionHeaderSize(), Short.BYTES);
        header.add(hasManySections() ? 0 : sections.size(), Short.BYTES);
        header.add(NAMES_SECTION, Short.BYTES);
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

    private void addSectionHeader(ByteList headers, FileSection section) {
        boolean holdsCount = section == sections.getFirst() && hasManySections();
        headers.add(section.name, Integer.BYTES);
        headers.add(section.type, Integer.BYTES);
        headers.add(section.flags, word);
        headers.add(section.address, word);
        headers.add(section.offset, word);
        headers.add(holdsCount ? sections.size() : section.size(), word);
        headers.add(section.link, Integer.BYTES);
        headers.add(section.info, Integer.BYTES);
        headers.add(section.alignment, word);
        headers.add(section.entrySize, word);
    }
}
