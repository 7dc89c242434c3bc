package dev.lathe.diagnostic;

import java.io.Serializable;

/**
 * A place in an input.
 *
 * @param file the name of the input
 * @param line counted from 1, or 0 when the input has no lines (bitcode, a built module)
 * @param column counted from 1
 * @param lineText the line itself, for showing with a caret; empty when there is none
 */
public record Position(String file, int line, int column, String lineText) implements Serializable {
    /** Control characters would act on the terminal that shows the line. */
    public Position {
        lineText = lineText.isEmpty() ? lineText : lineText.replaceAll("[\\p{Cc}&&[^\\t]]", "?");
    }

    /** An input as a whole. */
    public static Position of(String file) {
        return new Position(file, 0, 0, "");
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line + ":" + column;
    }
}
