package dev.lathe.object;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one fragment says about a symbol. It has a piece if it is a label of the fragment. */
final class SymbolEntry extends Place {
    final Symbol symbol;

    /** Whether no other fragment can name it. */
    final boolean temporary;

    boolean referenced;
    /** What was said of it, in order; null if nothing, as of most labels. */
    private @Nullable List<SymbolAttribute> attributes;

    @Nullable
    Term assigned;

    /** Whether it has been assigned different numbers. */
    boolean varies;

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

    void describe(SymbolAttribute attribute) {
        if (attributes == null) {
            attributes = new ArrayList<>(3);
        }
        attributes.add(attribute);
    }

    boolean is(SymbolAttribute attribute) {
        return attributes != null && attributes.contains(attribute);
    }

    void passAttributesTo(ImageSymbol joinedSymbol) {
        for (int index = 0; attributes != null && index < attributes.size(); index++) {
            joinedSymbol.describe(attributes.get(index));
        }
    }

    /** Whether references from a piece are sure to mean this fragment's label in that piece. */
    boolean isLocalLabelOf(Piece user) {
        return piece == user
                && !is(SymbolAttribute.GLOBAL)
                && !is(SymbolAttribute.WEAK)
                && !is(SymbolAttribute.INDIRECT_FUNCTION);
    }
}
