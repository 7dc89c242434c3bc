package dev.lathe.viewer;

import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Spells JSON that can stand inside a {@code script} element. Each method takes and gives JSON text. */
final class Json {
    private Json() {}

    /** {@code text} has one byte in each {@code char}, as names have. Bytes beyond ASCII pass as they are. */
    static String string(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character < ' ' || character == '"' || character == '\\' || character == '<') {
                json.append("\\u").append(HexFormat.of().toHexDigits(character));
            } else {
                json.append(character);
            }
        }
        return json.append('"').toString();
    }

    /** The elements are numbers or JSON text. */
    static String array(Collection<?> elements) {
        StringJoiner json = new StringJoiner(",", "[", "]");
        for (Object element : elements) {
            json.add(element.toString());
        }
        return json.toString();
    }

    static String tuple(Object... elements) {
        return array(List.of(elements));
    }

    /** Names and their values alternate. */
    static String object(Object... members) {
        StringJoiner json = new StringJoiner(",", "{", "}");
        for (int index = 0; index < members.length; index += 2) {
            json.add(string(members[index].toString()) + ":" + members[index + 1]);
        }
        return json.toString();
    }
}
