package dev.lathe.object;

import org.jspecify.annotations.Nullable;

/** An {@link Expression} whose symbols have been looked up in their fragment. */
record Term(
        @Nullable SymbolEntry symbol,
        SymbolModifier modifier,
        @Nullable SymbolEntry base,
        long addend) {
    boolean isNumber() {
        return symbol == null && base == null;
    }

    /** Whether the fragment alone gives its value: it is a number, or a distance within one piece. */
    boolean isKnown() {
        if (symbol == null || base == null) {
            return isNumber();
        }
        return modifier == SymbolModifier.NONE && symbol.piece != null && symbol.piece == base.piece;
    }

    /** Whether it is an address in the given piece that nothing can take the place of. */
    boolean pointsInto(Piece piece) {
        return symbol != null && base == null && modifier.allowsDirectUse() && symbol.isLocalLabelOf(piece);
    }

    /** Its value, if each piece started at 0. */
    long value() {
        return (symbol == null ? 0 : symbol.offset()) - (base == null ? 0 : base.offset()) + addend;
    }

    /** Whether it may replace an earlier assignment, as when two statements of assembly each count in {@code i}. */
    boolean mayReplace(@Nullable Term earlier) {
        return earlier != null && earlier.isNumber() && isNumber();
    }

    Term plus(long amount) {
        return new Term(symbol, modifier, base, addend + amount);
    }
}
