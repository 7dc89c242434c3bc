package dev.lathe.generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Numbers of 16 bits in a string constant, which costs a class nothing to initialize. */
final class PackedText {
    /** A constant holds 65,535 bytes, and a character takes up to three. */
    private static final int CHUNK = 20_000;

    private final StringBuilder text = new StringBuilder();
    private final Map<List<Integer>, Integer> lists = new HashMap<>();

    PackedText add(int value) {
        if (value != (char) value) {
            throw new IllegalArgumentException(value + " does not fit a packed table");
        }
        text.append((char) value);
        return this;
    }

    /** Adds the length and then the values. */
    PackedText addList(List<Integer> values) {
        add(values.size());
        values.forEach(this::add);
        return this;
    }

    /** Where this list starts; it is added unless it has been before. */
    int intern(List<Integer> values) {
        int start = lists.computeIfAbsent(values, _ -> text.length());
        if (start == text.length()) {
            addList(values);
        }
        return start;
    }

    String literal() {
        return literal(text.toString());
    }

    /** A Java expression for a string of any length. */
    static String literal(String text) {
        List<String> chunks = new ArrayList<>();
        for (int start = 0; start == 0 || start < text.length(); start += CHUNK) {
            chunks.add(quote(text.substring(start, Math.min(text.length(), start + CHUNK))));
        }
        return chunks.size() == 1 ? chunks.getFirst() : "String.join(\"\",\n" + String.join(",\n", chunks) + ")";
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character >= ' ' && character <= '~' && character != '"' && character != '\\') {
                quoted.append(character);
            } else if (character <= 0xFF) {
                quoted.append('\\')
                        .append(character >> 6)
                        .append(character >> 3 & 7)
                        .append(character & 7);
            } else {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(character));
            }
        }
        return quoted.append('"').toString();
    }
}
