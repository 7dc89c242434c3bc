package dev.lathe.object;

import java.util.List;

/**
 * A part of an assembly file.
 *
 * @param text one byte in each {@code char}
 */
public record TextFragment(String text, List<Symbol> references) implements Fragment {}
