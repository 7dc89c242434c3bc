package dev.lathe.mir;

import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Read-only bytes that code loads, such as a float constant. Its label spells its contents, so equal literals of any
 * two functions are one, whichever was compiled first.
 *
 * @param hex the bytes in memory order, two digits each
 */
public record Literal(String hex) {
    private static final String LABEL_PREFIX = "literal.";

    /** The literal that has this label, if it is the label of one. */
    public static @Nullable Literal ofLabel(Symbol label) {
        String prefix = Symbol.PRIVATE_PREFIX + LABEL_PREFIX;
        return label.name().startsWith(prefix) ? new Literal(label.name().substring(prefix.length())) : null;
    }

    public static Literal of(byte[] bytes) {
        return new Literal(HexFormat.of().formatHex(bytes));
    }

    public byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }

    public int size() {
        return hex.length() / 2;
    }

    /** Its size, rounded up to a power of two. */
    public int alignment() {
        return 1 << Bits.ceilingLog2(size());
    }

    public Symbol label() {
        return Symbol.label(LABEL_PREFIX + hex);
    }
}
