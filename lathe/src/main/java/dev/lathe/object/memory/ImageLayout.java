package dev.lathe.object.memory;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.RelocationRules;
import dev.lathe.object.Section;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.Bits;
import java.util.List;

/**
 * Where the parts of an image lie in one reservation of memory. There are three regions, each of whole pages:
 *
 * <pre>
 * code       sections of code, stubs
 * read-only  other sections that are never written, the template of thread-local data, slots, thread-local pairs
 * writable   data, common symbols
 * </pre>
 */
public final class ImageLayout {
    private static final int WORD = Long.BYTES;

    private final Image image;
    private final RelocationRules rules;
    private final long[] sectionOffsets;
    /** By symbol index, where its stub, slot or pair lies; 0 if it has none. */
    final long[] stubs;

    final long[] slots;
    final long[] pairs;
    private final long[] commons;

    private final long codeEnd;
    private final long readOnlyEnd;
    private final long templateStart;
    private final long templateEnd;
    private long templateAlignment = WORD;
    private long alignment;
    private long size;

    public ImageLayout(Image image, RelocationRules rules, long pageSize) {
        this.image = image;
        this.rules = rules;
        this.alignment = pageSize;
        sectionOffsets = new long[image.sections().size()];
        stubs = new long[image.symbols().size()];
        slots = new long[stubs.length];
        pairs = new long[stubs.length];
        commons = new long[stubs.length];
        markRoutes();

        // Offset 0 stays empty, so that it can mean "none".
        reserve(1, 1);
        placeSections(Section.EXECUTE);
        placeMarked(stubs, rules.stubSize());
        codeEnd = reserve(0, pageSize);
        placeSections(0);
        templateStart = reserve(0, templateAlignment);
        placeSections(Section.THREAD_LOCAL);
        templateEnd = size;
        placeMarked(slots, WORD);
        placeMarked(pairs, 2 * WORD);
        readOnlyEnd = reserve(0, pageSize);
        placeSections(Section.WRITE);
        placeCommons();
        reserve(0, pageSize);
    }

    private void markRoutes() {
        for (ImageSection section : image.sections()) {
            if (kindOf(section) == Section.THREAD_LOCAL) {
                templateAlignment = Math.max(templateAlignment, section.alignment());
            }
            for (ImageSection.Relocation relocation :
                    isLoaded(section) ? section.relocations() : List.<ImageSection.Relocation>of()) {
                mark(relocation.symbol(), routeOf(relocation));
            }
        }
        for (ImageSymbol symbol : image.symbols()) {
            // Its address is its stub's, since the real one is not known until code can run.
            if (symbol.type() == SymbolAttribute.INDIRECT_FUNCTION) {
                stubs[symbol.index()] = 1;
                slots[symbol.index()] = 1;
            }
        }
    }

    RelocationRules.Route routeOf(ImageSection.Relocation relocation) {
        RelocationRules.Route route = rules.routeOf(relocation.type());
        if (route == null) {
            throw new UnsupportedInputException(
                    null,
                    "the reference to '" + relocation.symbol().name() + "' has relocation type " + relocation.type()
                            + ", which cannot be loaded into a process");
        }
        return route;
    }

    private void mark(ImageSymbol symbol, RelocationRules.Route route) {
        boolean needsStub = route == RelocationRules.Route.CALL && symbol.kind() == ImageSymbol.Kind.UNDEFINED;
        if (needsStub) {
            stubs[symbol.index()] = 1;
        }
        if (needsStub || route == RelocationRules.Route.SLOT) {
            slots[symbol.index()] = 1;
        } else if (route == RelocationRules.Route.THREAD_LOCAL_PAIR) {
            pairs[symbol.index()] = 1;
        }
    }

    static boolean isLoaded(ImageSection section) {
        return section.description().has(Section.ALLOCATE);
    }

    /** The one flag that decides a section's region: 0 for read-only data, and -1 if it is not loaded. */
    private static int kindOf(ImageSection section) {
        for (int flag : new int[] {Section.THREAD_LOCAL, Section.EXECUTE, Section.WRITE}) {
            if (isLoaded(section) && section.description().has(flag)) {
                return flag;
            }
        }
        return isLoaded(section) ? 0 : -1;
    }

    private void placeSections(int kind) {
        for (ImageSection section : image.sections()) {
            if (kindOf(section) == kind) {
                // The unwinder reads frames until it meets a length of zero.
                long padding = section.description().name().equals(".eh_frame") ? Integer.BYTES : 0;
                sectionOffsets[section.index()] = reserve(section.size() + padding, section.alignment());
            }
        }
    }

    private void placeMarked(long[] offsets, int entrySize) {
        for (int index = 0; index < offsets.length; index++) {
            offsets[index] = offsets[index] == 0 ? 0 : reserve(entrySize, entrySize);
        }
    }

    private void placeCommons() {
        for (ImageSymbol symbol : image.symbols()) {
            if (symbol.kind() == ImageSymbol.Kind.COMMON) {
                commons[symbol.index()] = reserve(symbol.size(), symbol.value());
            }
        }
    }

    private long reserve(long bytes, long multipleOf) {
        long start = Bits.alignUp(size, multipleOf);
        size = start + bytes;
        alignment = Math.max(alignment, multipleOf);
        if (size > Integer.MAX_VALUE) {
            throw new UnsupportedInputException(null, "a module of more than 2 GiB cannot be loaded into a process");
        }
        return start;
    }

    public Image image() {
        return image;
    }

    RelocationRules rules() {
        return rules;
    }

    public long size() {
        return size;
    }

    /** What the reservation's address must be a multiple of. */
    public long alignment() {
        return alignment;
    }

    public long codeEnd() {
        return codeEnd;
    }

    public long readOnlyEnd() {
        return readOnlyEnd;
    }

    /** Where the bytes lie that each thread's own data starts as a copy of. */
    public long templateStart() {
        return templateStart;
    }

    public long templateSize() {
        return templateEnd - templateStart;
    }

    public long templateAlignment() {
        return templateAlignment;
    }

    public long offsetOf(ImageSection section) {
        return sectionOffsets[section.index()];
    }

    /** Where a label, a section's symbol or a common symbol is defined; for an indirect function, its resolver. */
    public long definitionOf(ImageSymbol symbol) {
        return symbol.kind() == ImageSymbol.Kind.COMMON
                ? commons[symbol.index()]
                : offsetOf(symbol.section()) + symbol.value();
    }

    /** The slot that the stub of an indirect function jumps through. */
    public long slotOf(ImageSymbol symbol) {
        return slots[symbol.index()];
    }
}
