package dev.lathe.object;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A point in a {@link Piece}. Its offset depends on the spans before it, and so settles only with them. */
class Place {
    @Nullable
    Piece piece;

    /** The number of fixed bytes before it. */
    int position;

    int spansBefore;

    final Piece piece() {
        return Objects.requireNonNull(piece);
    }

    /** From the start of its piece. */
    final long offset() {
        return position + piece().sizeOfSpans(spansBefore);
    }
}
