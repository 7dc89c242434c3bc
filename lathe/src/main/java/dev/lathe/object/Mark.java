package dev.lathe.object;

import org.jspecify.annotations.Nullable;

/**
 * A point in one function's code, from {@link Output#mark}. It may be asked about once its stream is finished. In an
 * object it is then a known distance from the others, and so needs no symbol.
 */
public final class Mark {
    private final @Nullable Place place;
    private final @Nullable Symbol label;
    private final int bias;

    Mark(@Nullable Place place, @Nullable Symbol label, int bias) {
        this.place = place;
        this.label = label;
        this.bias = bias;
    }

    /** The point one byte earlier. */
    public Mark back() {
        return new Mark(place, label, bias - 1);
    }

    public Expression distanceFrom(Mark earlier) {
        if (place != null && earlier.place != null) {
            return Expression.of(place.offset() + bias - earlier.place.offset() - earlier.bias);
        }
        return new Expression(label, SymbolModifier.NONE, earlier.label, bias - earlier.bias);
    }

    /** Its address, given a symbol that lies at another mark. */
    public Expression address(Mark origin, Symbol atOrigin) {
        return label != null
                ? Expression.of(label).plus(bias)
                : Expression.of(atOrigin).plus(distanceFrom(origin).addend());
    }
}
