package dev.lathe.object;

import org.jspecify.annotations.Nullable;

/** The value {@code symbol@modifier - base + addend}, where either symbol may be absent. */
public record Expression(
        @Nullable Symbol symbol,
        SymbolModifier modifier,
        @Nullable Symbol base,
        long addend) {
    public static Expression of(long constant) {
        return new Expression(null, SymbolModifier.NONE, null, constant);
    }

    public static Expression of(Symbol symbol) {
        return of(symbol, SymbolModifier.NONE, 0);
    }

    public static Expression of(Symbol symbol, SymbolModifier modifier, long addend) {
        return new Expression(symbol, modifier, null, addend);
    }

    public static Expression difference(Symbol symbol, Symbol base) {
        return new Expression(symbol, SymbolModifier.NONE, base, 0);
    }

    public Expression plus(long amount) {
        return new Expression(symbol, modifier, base, addend + amount);
    }

    public boolean isConstant() {
        return symbol == null && base == null;
    }
}
