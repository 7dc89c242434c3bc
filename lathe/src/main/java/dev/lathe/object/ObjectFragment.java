package dev.lathe.object;

import java.util.ArrayList;
import java.util.List;

/** A part of an object file. Its branches are relaxed, and only what it needs from other fragments is left open. */
public final class ObjectFragment implements Fragment {
    final List<Piece> pieces;

    /** All but the temporary ones. */
    final List<SymbolEntry> symbols;

    final List<FrameRecord> frames;

    private final List<Symbol> references;

    ObjectFragment(List<Piece> pieces, List<SymbolEntry> symbols, List<FrameRecord> frames) {
        this.pieces = pieces;
        this.symbols = symbols;
        this.frames = frames;
        references = new ArrayList<>(symbols.size());
        for (SymbolEntry entry : symbols) {
            if (entry.referenced) {
                references.add(entry.symbol);
            }
        }
    }

    @Override
    public List<Symbol> references() {
        return references;
    }
}
