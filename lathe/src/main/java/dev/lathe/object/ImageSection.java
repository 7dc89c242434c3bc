package dev.lathe.object;

import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A section of an {@link Image}. */
public final class ImageSection {
    /** A field that the linker fills, as the machine's ELF relocation of this type says. */
    public record Relocation(long offset, int type, ImageSymbol symbol, long addend) {}

    private static final int ZEROS_AT_ONCE = 1 << 13;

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

    ImageSection(Section description, int index) {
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

    /** Writes its {@link #size} bytes. */
    public void writeContents(java.io.OutputStream stream) throws java.io.IOException {
        long written = 0;
        for (Piece piece : pieces) {
            writeZeros(stream, piece.start - written);
            int from = 0;
            for (Piece.Hole hole : piece.holes) {
                piece.contents.writeTo(stream, from, hole.index());
                writeZeros(stream, hole.size());
                from = hole.index();
            }
            piece.contents.writeTo(stream, from, piece.contents.size());
            written = piece.start + piece.size;
        }
    }

    public static void writeZeros(java.io.OutputStream stream, long count) throws java.io.IOException {
        if (count > 0) {
            byte[] zeros = new byte[(int) Math.min(count, ZEROS_AT_ONCE)];
            for (long left = count; left > 0; left -= zeros.length) {
                stream.write(zeros, 0, (int) Math.min(left, zeros.length));
            }
        }
    }

    ImageSymbol start() {
        return start;
    }

    List<Piece> pieces() {
        return pieces;
    }

    /** Puts a piece at the end. In code, the piece before it is padded so that it can run on into this one. */
    void append(Piece piece, Architecture architecture) {
        if ((piece.section.flags() & ~description.flags()) != 0) {
            description = description.withFlags(piece.section.flags());
        }
        long offset = Bits.alignUp(size, piece.alignment);
        if (offset > size && description.has(Section.EXECUTE)) {
            Piece previous = pieces.getLast();
            architecture.addNops(previous.contents, Math.toIntExact(offset - size));
            previous.size += offset - size;
        }
        piece.home = this;
        piece.start = offset;
        pieces.add(piece);
        size = offset + piece.size;
        alignment = Math.max(alignment, piece.alignment);
    }
}
