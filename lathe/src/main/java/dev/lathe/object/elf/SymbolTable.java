package dev.lathe.object.elf;

import dev.lathe.object.Image;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.ByteList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ELF file's symbols, the local ones first. */
final class SymbolTable {

    /** Section numbers from this on do not fit the 16-bit fields of ELF, which then hold {@link #ESCAPE}. */
    static final int FIRST_RESERVED_SECTION = 0xff00;

    static final int ESCAPE = 0xffff;

    private static final int ABSOLUTE = 0xfff1;
    private static final int COMMON = 0xfff2;
    private static final int TYPE_SECTION = 3;
    private static final int TYPE_FILE = 4;

    private final int word;
    private final ByteList entries;
    private final ByteList wideSections = new ByteList();
    private final StringTable names;
    private final int firstSection;
    private final long[] addresses;
    private final int[] numbers;
    private final int localCount;
    private boolean needsWideSections;

    /** {@code firstSection} is the number in the file of the image's first section. */
    SymbolTable(Image image, StringTable names, int firstSection) {
        this(
                image,
                image.sourceFile(),
                image.symbols(),
                names,
                firstSection,
                new long[image.sections().size()]);
    }

    /** A table of some of the symbols, for a file in which the image's sections have addresses. */
    SymbolTable(
            Image image,
            String sourceFile,
            List<ImageSymbol> listed,
            StringTable names,
            int firstSection,
            long[] addresses) {
        this.addresses = addresses;
        this.names = names;
        this.firstSection = firstSection;
        numbers = new int[image.symbols().size()];
        word = image.architecture().pointerSize();
        entries = new ByteList((numbers.length + 2) * entrySize());
        add("", 0, 0, 0, 0, 0);
        if (!sourceFile.isEmpty()) {
            add(sourceFile, TYPE_FILE, 0, ABSOLUTE, 0, 0);
        }
        addAll(listed, true);
        localCount = count();
        addAll(listed, false);
    }

    int numberOf(ImageSymbol symbol) {
        return numbers[symbol.index()];
    }

    int entrySize() {
        return 8 + 2 * word;
    }

    int localCount() {
        return localCount;
    }

    ByteList entries() {
        return entries;
    }

    /** The section numbers that the entries have no room for, if there are any. */
    @Nullable
    ByteList wideSections() {
        return needsWideSections ? wideSections : null;
    }

    private int count() {
        return entries.size() / entrySize();
    }

    private void addAll(List<ImageSymbol> listed, boolean local) {
        for (ImageSymbol symbol : listed) {
            if (symbol.isLocal() == local) {
                numbers[symbol.index()] = count();
                add(symbol);
            }
        }
    }

    private void add(ImageSymbol symbol) {
        int section = switch (symbol.kind()) {
            case UNDEFINED -> 0;
            case ABSOLUTE -> ABSOLUTE;
            case COMMON -> COMMON;
            case LABEL, SECTION -> sectionField(firstSection + symbol.section().index());
        };
        int type = symbol.kind() == ImageSymbol.Kind.SECTION
                ? TYPE_SECTION
                : symbol.type().code();
        SymbolAttribute visibility = symbol.visibility();
        int info = symbol.binding().code() << 4 | type;
        boolean isInSection = symbol.kind() == ImageSymbol.Kind.LABEL || symbol.kind() == ImageSymbol.Kind.SECTION;
        long value = symbol.value() + (isInSection ? addresses[symbol.section().index()] : 0);
        add(symbol.name(), info, visibility == null ? 0 : visibility.code(), section, value, symbol.size());
    }

    private void add(String name, int info, int visibility, int section, long value, long size) {
        entries.add(names.add(name), Integer.BYTES);
        if (word == Integer.BYTES) {
            addExtent(value, size);
        }
        entries.add(info);
        entries.add(visibility);
        entries.add(section, Short.BYTES);
        if (word == Long.BYTES) {
            addExtent(value, size);
        }
        if (section != ESCAPE) {
            wideSections.add(0, Integer.BYTES);
        }
    }

    private void addExtent(long value, long size) {
        entries.add(value, word);
        entries.add(size, word);
    }

    private int sectionField(int number) {
        if (number < FIRST_RESERVED_SECTION) {
            return number;
        }
        needsWideSections = true;
        wideSections.add(number, Integer.BYTES);
        return ESCAPE;
    }
}
