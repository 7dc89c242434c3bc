package dev.lathe.ir.text;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Source;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The bytes of a text file. Lines are counted only when a diagnostic needs them. */
final class TextSource implements Source {
    /** A longer line is not shown. */
    private static final int LONGEST_SHOWN_LINE = 2000;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    final String fileName;
    /** Ends in a newline, so that a scan of a word or a comment needs no other test for the end. */
    final byte[] bytes;
    /** The offset of the first character. */
    final int start;

    TextSource(String fileName, byte[] content) {
        this.fileName = fileName;
        if (content.length > 0 && content[content.length - 1] == '\n') {
            bytes = content;
        } else {
            bytes = Arrays.copyOf(content, content.length + 1);
            bytes[content.length] = '\n';
        }
        int mark = BYTE_ORDER_MARK.length;
        start = bytes.length > mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
    }

    @Override
    public Position position(int offset) {
        int at = Math.clamp(offset, start, bytes.length - 1);
        int line = 1;
        int lineStart = start;
        for (int index = start; index < at; index++) {
            if (bytes[index] == '\n' || (bytes[index] == '\r' && bytes[index + 1] != '\n')) {
                line++;
                lineStart = index + 1;
            }
        }
        int lineEnd = at;
        while (bytes[lineEnd] != '\n' && bytes[lineEnd] != '\r') {
            lineEnd++;
        }
        String text = lineEnd - lineStart > LONGEST_SHOWN_LINE ? "" : decode(lineStart, lineEnd);
        return new Position(fileName, line, decode(lineStart, at).length() + 1, text);
    }

    @Override
    public Excerpt definition(int first, int last) {
        int from = first;
        while (from > start && bytes[from - 1] != '\n') {
            from--;
        }
        // The closing brace starts a line, or else is the first that the last instruction has not opened.
        int to = last;
        for (int depth = 1; depth > 0 && to < bytes.length - 1; to++) {
            if (bytes[to] == '{') {
                depth++;
            } else if (bytes[to] == '}') {
                depth = bytes[to - 1] == '\n' ? 0 : depth - 1;
            }
        }
        while (bytes[to] != '\n') {
            to++;
        }
        return new Excerpt(from, new String(bytes, from, to - from, StandardCharsets.ISO_8859_1));
    }

    private String decode(int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }
}
