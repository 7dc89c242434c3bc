package dev.lathe.ir;

import dev.lathe.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/** One input, which can turn offsets into positions. Globals share a source exactly if they came from one file. */
@FunctionalInterface
public interface Source {
    /** Whole lines of the input, with one byte in each {@code char}, and where they start. */
    record Excerpt(int offset, String text) {}

    Position position(int offset);

    /** The lines of the definition whose first and last places are given; null if the input is not text. */
    default @Nullable Excerpt definition(int first, int last) {
        return null;
    }
}
