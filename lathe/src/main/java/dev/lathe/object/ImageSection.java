package dev.lathe.object;

import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A section of an {@link Image}. */
public final class ImageSection {
    /** A field that the linker fills, as the machine's ELF relocation of this type says. */
    public record Relocation(long offset, int type, ImageSymbol symbol, long addend) {}

    private final Architecture architecture;

    private final int index;
    private final List<Piece> pieces = new ArrayList<>();
    private final List<Relocation> relocations = new ArrayList<>();
    private final ImageSymbol start = new ImageSymbol("");
    private Section description;
    private long size;
    private long alignment = 1;

    @Nullable
    ImageSymbol signature;

    @Nullable
    ImageSection link;

    /** The name of its last mark of code or data. */
    String lastMark = "";

    ImageSection(Architecture architecture, Section description, int index) {
        this.architecture = architecture;
        this.description = description;
        this.index = index;
        start.kind = ImageSymbol.Kind.SECTION;
        start.section = this;
    }

    public Section description() {
        return description;
    }

    /** Its place in {@link Image#sections}. */
    public int index() {
        return index;
    }

    public long size() {
        return size;
    }

    public long alignment() {
        return alignment;
    }

    /** In the order of their offsets. */
    public List<Relocation> relocations() {
        return relocations;
    }

    /** The symbol that names its group, if it is in one. */
    public @Nullable ImageSymbol signature() {
        return signature;
    }

    /** The section with which the linker keeps and orders it, if any. */
    public @Nullable ImageSection link() {
        return link;
    }

    /** Its {@link #size} bytes, which must be few enough for an array. */
    public byte[] contents() {
        ByteList bytes = new ByteList(Math.toIntExact(size));
        addTo(bytes);
        return bytes.toArray();
    }

    /** Adds its bytes. Code is padded so that one piece can run on into the next. */
    public void addTo(ByteList file) {
        int origin = file.size();
        for (Piece piece : pieces) {
            int gap = Math.toIntExact(origin + piece.start - file.size());
            if (description.has(Section.EXECUTE)) {
                architecture.addNops(file, gap);
            } else {
                file.addRepeated(0, gap);
            }
            piece.addTo(file);
        }
    }

    ImageSymbol start() {
        return start;
    }

    List<Piece> pieces() {
        return pieces;
    }

    void append(Piece piece) {
        if ((piece.section.flags() & ~description.flags()) != 0) {
            description = description.withFlags(piece.section.flags());
        }
        piece.home = this;
        piece.start = Bits.alignUp(size, piece.alignment);
        pieces.add(piece);
        size = piece.start + piece.size;
        alignment = Math.max(alignment, piece.alignment);
    }
}
