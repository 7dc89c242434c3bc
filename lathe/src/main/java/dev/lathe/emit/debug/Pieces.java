package dev.lathe.emit.debug;

import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DwarfFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The location of a variable whose parts lie apart. */
final class Pieces {
    /** Its offset and size are in bits. */
    private record Piece(long offset, long size, DebugBytes location) {}

    private final List<Piece> pieces = new ArrayList<>(2);

    /** A piece that overlaps an earlier one is left out. */
    void add(long offset, long size, DebugBytes location) {
        int index = pieces.size();
        while (index > 0 && pieces.get(index - 1).offset >= offset + size) {
            index--;
        }
        if (size > 0 && (index == 0 || pieces.get(index - 1).offset + pieces.get(index - 1).size <= offset)) {
            pieces.add(index, new Piece(offset, size, location));
        }
    }

    /** Pairs of an offset and a size: what lies within some bits and in no piece yet. */
    List<long[]> gapsWithin(long offset, long size) {
        List<long[]> gaps = new ArrayList<>();
        long from = offset;
        for (Piece piece : pieces) {
            long to = Math.min(piece.offset, offset + size);
            if (to > from) {
                gaps.add(new long[] {from, to - from});
            }
            from = Math.max(from, piece.offset + piece.size);
        }
        if (offset + size > from) {
            gaps.add(new long[] {from, offset + size - from});
        }
        return gaps;
    }

    /** Null if no piece is anywhere. */
    @Nullable
    DebugBytes join(DwarfFormat format) {
        StackCode code = new StackCode(format);
        long end = 0;
        boolean isSomewhere = false;
        for (Piece piece : pieces) {
            if (piece.location.size() > 0) {
                if (piece.offset > end) {
                    code.endPiece(piece.offset - end);
                }
                code.bytes.add(piece.location);
                code.endPiece(piece.size);
                end = piece.offset + piece.size;
                isSomewhere = true;
            }
        }
        return isSomewhere ? code.bytes : null;
    }
}
