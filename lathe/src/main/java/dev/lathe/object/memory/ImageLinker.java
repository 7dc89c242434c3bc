package dev.lathe.object.memory;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.ImageSection;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.Section;
import dev.lathe.object.SymbolAttribute;
import java.nio.ByteBuffer;

/** Writes an image as its {@link ImageLayout} says, and applies its relocations for one address. */
public final class ImageLinker {
    /** What lies outside the image. */
    public interface Surroundings {
        /** The address of an undefined symbol; 0 for a weak one that nothing defines. */
        long addressOf(ImageSymbol symbol);

        /** The two words by which {@code __tls_get_addr} finds a thread-local symbol, defined or not. */
        long[] pairOf(ImageSymbol symbol);
    }

    private final ImageLayout layout;
    private final long base;
    private final Surroundings surroundings;

    public ImageLinker(ImageLayout layout, long base, Surroundings surroundings) {
        this.layout = layout;
        this.base = base;
        this.surroundings = surroundings;
    }

    /** Fills {@code memory}, which is zero and has the layout's size and the machine's byte order. */
    public void writeTo(ByteBuffer memory) {
        for (ImageSection section : layout.image().sections()) {
            if (ImageLayout.isLoaded(section) && section.description().type() != Section.Type.NOBITS) {
                memory.put((int) layout.offsetOf(section), section.contents());
                section.relocations().forEach(relocation -> apply(relocation, layout.offsetOf(section), memory));
            }
        }
        for (ImageSymbol symbol : layout.image().symbols()) {
            writeIndirections(symbol, memory);
        }
    }

    /** The address that code means by a symbol. */
    public long addressOf(ImageSymbol symbol) {
        if (symbol.type() == SymbolAttribute.INDIRECT_FUNCTION) {
            return base + layout.stubs[symbol.index()];
        }
        return switch (symbol.kind()) {
            case UNDEFINED -> surroundings.addressOf(symbol);
            case ABSOLUTE -> symbol.value();
            case LABEL, SECTION, COMMON -> base + layout.definitionOf(symbol);
        };
    }

    private void writeIndirections(ImageSymbol symbol, ByteBuffer memory) {
        int stub = (int) layout.stubs[symbol.index()];
        int slot = (int) layout.slots[symbol.index()];
        int pair = (int) layout.pairs[symbol.index()];
        if (stub != 0) {
            layout.rules().writeStub(memory, stub, base + stub, base + slot);
        }
        if (slot != 0) {
            memory.putLong(slot, addressOf(symbol));
        }
        if (pair != 0) {
            long[] words = surroundings.pairOf(symbol);
            memory.putLong(pair, words[0]).putLong(pair + Long.BYTES, words[1]);
        }
    }

    private void apply(ImageSection.Relocation relocation, long sectionOffset, ByteBuffer memory) {
        ImageSymbol symbol = relocation.symbol();
        long target = switch (layout.routeOf(relocation)) {
            case ADDRESS -> addressOf(symbol);
            case CALL ->
                symbol.kind() == ImageSymbol.Kind.UNDEFINED ? base + layout.stubs[symbol.index()] : addressOf(symbol);
            case SLOT -> base + layout.slots[symbol.index()];
            case THREAD_LOCAL_PAIR -> base + layout.pairs[symbol.index()];
        };
        int offset = (int) (sectionOffset + relocation.offset());
        if (!layout.rules().apply(memory, offset, relocation.type(), base + offset, target + relocation.addend())) {
            throw new UnsupportedInputException(
                    null, "'" + symbol.name() + "' is too far away for a relative reference");
        }
    }
}
