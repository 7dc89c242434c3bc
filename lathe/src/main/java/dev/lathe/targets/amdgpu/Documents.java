package dev.lathe.targets.amdgpu;

import dev.lathe.support.Bits;
import java.util.List;
import java.util.Map;

/** Writes a tree of maps, lists, strings, booleans and non-negative numbers. Text has one byte in each {@code char}. */
final class Documents {
    /** MessagePack's first bytes. A short map, list or string has its length in the same byte. */
    private static final int SHORT_MAP = 0x80;

    private static final int SHORT_LIST = 0x90;
    private static final int SHORT_STRING = 0xa0;
    private static final int FALSE = 0xc2;
    private static final int NUMBER_16 = 0xcd;
    private static final int STRING_16 = 0xda;
    private static final int LIST_16 = 0xdc;
    private static final int MAP_16 = 0xde;

    private Documents() {}

    static String toMessagePack(Object document) {
        StringBuilder bytes = new StringBuilder();
        pack(document, bytes);
        return bytes.toString();
    }

    private static void pack(Object node, StringBuilder bytes) {
        if (node instanceof Map<?, ?> map) {
            head(map.size(), SHORT_MAP, 16, MAP_16, bytes);
            map.forEach((key, value) -> {
                pack(key, bytes);
                pack(value, bytes);
            });
        } else if (node instanceof List<?> list) {
            head(list.size(), SHORT_LIST, 16, LIST_16, bytes);
            list.forEach(element -> pack(element, bytes));
        } else if (node instanceof String text) {
            head(text.length(), SHORT_STRING, 32, STRING_16, bytes);
            bytes.append(text);
        } else if (node instanceof Number number) {
            head(number.longValue(), 0, 128, NUMBER_16, bytes);
        } else {
            bytes.append((char) (node.equals(true) ? FALSE + 1 : FALSE));
        }
    }

    /** The form with 32 bits follows that with 16. Both have their most significant byte first. */
    private static void head(long value, int shortForm, int shortLimit, int form16, StringBuilder bytes) {
        if (value < shortLimit) {
            bytes.append((char) (shortForm + value));
            return;
        }
        int bits = Bits.fitsUnsigned(value, Short.SIZE) ? Short.SIZE : Integer.SIZE;
        bytes.append((char) (bits == Short.SIZE ? form16 : form16 + 1));
        for (int shift = bits - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            bytes.append((char) Bits.zeroExtend(value >> shift, Byte.SIZE));
        }
    }

    static String toYaml(Map<String, Object> document) {
        StringBuilder text = new StringBuilder();
        printEntries(document, "", "", text);
        return text.toString();
    }

    /** The first line has a margin of its own, which may hold a list's dash. */
    private static void printEntries(Map<?, ?> map, String firstMargin, String margin, StringBuilder text) {
        String current = firstMargin;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            text.append(current).append(entry.getKey()).append(':');
            current = margin;
            if (entry.getValue() instanceof List<?> list && !list.isEmpty() && list.getFirst() instanceof Map) {
                text.append('\n');
                list.forEach(element -> printEntries((Map<?, ?>) element, margin + "  - ", margin + "    ", text));
            } else {
                text.append(' ')
                        .append(entry.getValue() instanceof String string ? quoted(string) : entry.getValue())
                        .append('\n');
            }
        }
    }

    /** The tag keeps a name such as {@code y} from being read as a boolean. */
    private static String quoted(String text) {
        boolean isPlain = text.length() > "false".length() && text.matches("[A-Za-z_][\\w.-]*");
        return isPlain ? text : "!str '" + text.replace("'", "''") + "'";
    }
}
