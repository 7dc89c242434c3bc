package dev.lathe.object.elf;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.DynamicRelocations;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.Section;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the relocations of an image that becomes a shared object. Its own symbols are never replaced by another
 * file's, so a loader only has to add the file's address to absolute ones, and to find those that are undefined.
 */
final class SharedObjectLinks {
    static final int RELOCATION_SIZE = 3 * Long.BYTES;

    /** A word of a section, or else of the table of slots, that holds an absolute address. */
    private record LoadedWord(@Nullable ImageSection section, long offset, ImageSymbol symbol, long addend) {}

    private final Image image;

    private final Map<ImageSymbol, Long> slots = new HashMap<>();
    private final List<LoadedWord> loadedWords = new ArrayList<>();

    /** By section of the image. The writer fills them in, as it does the table's. */
    final long[] addresses;

    long tableAddress;

    SharedObjectLinks(Image image) {
        this.image = image;

        addresses = new long[image.sections().size()];
        for (ImageSymbol symbol : image.symbols()) {
            if (symbol.kind() == ImageSymbol.Kind.COMMON) {
                throw new UnsupportedInputException(null, "the common symbol '" + symbol.name() + "' needs a linker");
            }
        }
        for (ImageSection section : image.sections()) {
            if (section.description().has(Section.ALLOCATE)) {
                section.relocations().forEach(relocation -> examine(section, relocation));
            }
        }
    }

    private DynamicRelocations machine() {
        return (DynamicRelocations) image.architecture();
    }

    private void examine(ImageSection section, ImageSection.Relocation relocation) {
        DynamicRelocations.Field field = machine().fieldOf(relocation.type());
        ImageSymbol symbol = relocation.symbol();
        if (field.throughTable()) {
            if (!slots.containsKey(symbol)) {
                loadedWords.add(new LoadedWord(null, tableSize(), symbol, 0));
                slots.put(symbol, (long) tableSize());
            }
        } else if (!field.relative() && field.size() == Long.BYTES) {
            loadedWords.add(new LoadedWord(section, relocation.offset(), symbol, relocation.addend()));
        } else if (symbol.kind() == ImageSymbol.Kind.UNDEFINED) {
            throw new InvalidInputException(
                    null, "'" + symbol.name() + "' is not defined, and no loader can supply it");
        } else if (!field.relative() && isInFile(symbol)) {
            throw new UnsupportedInputException(null, "an address of less than 64 bits cannot be loaded");
        }
    }

    private static boolean isInFile(ImageSymbol symbol) {
        return symbol.kind() == ImageSymbol.Kind.LABEL || symbol.kind() == ImageSymbol.Kind.SECTION;
    }

    private long addressOf(ImageSymbol symbol) {
        return symbol.value() + (isInFile(symbol) ? addresses[symbol.section().index()] : 0);
    }

    int tableSize() {
        return slots.size() * Long.BYTES;
    }

    /** The relocations that are left for the loader. Their number does not depend on the addresses. */
    ByteList forLoader(SymbolTable exported) {
        ByteList table = new ByteList();
        for (LoadedWord word : loadedWords) {
            boolean isForeign = word.symbol.kind() == ImageSymbol.Kind.UNDEFINED;
            long number = isForeign ? exported.numberOf(word.symbol) : 0;
            if (isForeign && number == 0) {
                throw new InvalidInputException(null, "the hidden symbol '" + word.symbol.name() + "' is not defined");
            }
            table.add(
                    word.offset + (word.section == null ? tableAddress : addresses[word.section.index()]), Long.BYTES);
            table.add(
                    number << Integer.SIZE
                            | (isInFile(word.symbol)
                                    ? machine().baseRelocation()
                                    : machine().symbolRelocation()),
                    Long.BYTES);
            table.add(word.addend + (isForeign ? 0 : addressOf(word.symbol)), Long.BYTES);
        }
        return table;
    }

    /** Fills the fields of a section, whose bytes lie at an offset of the file. */
    void apply(ImageSection section, byte[] file, long offset) {
        for (ImageSection.Relocation relocation : section.relocations()) {
            DynamicRelocations.Field field = machine().fieldOf(relocation.type());
            long target = field.throughTable()
                    ? tableAddress + Objects.requireNonNull(slots.get(relocation.symbol()))
                    : addressOf(relocation.symbol());
            long origin = field.relative() ? addresses[section.index()] + relocation.offset() : 0;
            long value = (target + relocation.addend() - origin) >> field.shift();
            ByteList.store(file, (int) (offset + relocation.offset()), value, field.size());
        }
    }

    /** The symbols that a loader sees. */
    List<ImageSymbol> exported() {
        List<ImageSymbol> exported = new ArrayList<>();
        for (ImageSymbol symbol : image.symbols()) {
            if (!symbol.isLocal()
                    && (symbol.visibility() == null || symbol.visibility() == SymbolAttribute.PROTECTED)) {
                exported.add(symbol);
            }
        }
        return exported;
    }
}
