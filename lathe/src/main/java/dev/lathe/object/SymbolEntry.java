package dev.lathe.object;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one fragment says about a symbol. It has a piece if it is a label of the fragment. */
final class SymbolEntry extends Place {
    final Symbol symbol;

    /** Whether no other fragment can name it. */
    final boolean temporary;

    boolean referenced;
    List<SymbolAttribute> attributes = List.of();

    @Nullable
    Term assigned;

    @Nullable
    Term size;

    /** Positive if it is a common symbol. */
    long commonAlignment;

    /** What it has become in the image. */
    @Nullable
    ImageSymbol joined;

    SymbolEntry(Symbol symbol, boolean temporary) {
        this.symbol = symbol;
        this.temporary = temporary;
    }

    boolean isDefined() {
        return piece != null || assigned != null || commonAlignment > 0;
    }

    /** Whether references from a piece are sure to mean this fragment's label in that piece. */
    boolean isLocalLabelOf(Piece user) {
        return piece == user
                && (attributes.isEmpty()
                        || !(attributes.contains(SymbolAttribute.GLOBAL)
                                || attributes.contains(SymbolAttribute.WEAK)
                                || attributes.contains(SymbolAttribute.INDIRECT_FUNCTION)));
    }
}
