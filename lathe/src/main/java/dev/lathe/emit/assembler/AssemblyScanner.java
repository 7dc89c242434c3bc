package dev.lathe.emit.assembler;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import java.util.function.Supplier;

/**
 * A cursor over assembly text, which has one byte in each {@code char}. It passes over blanks and comments, but never
 * over the end of a statement, which is a line break or a semicolon.
 */
public final class AssemblyScanner {
    /** What {@link #peek} gives at the end of a statement. */
    public static final char END = '\n';

    private final Supplier<String> name;
    private final String text;
    private final String commentStart;
    private int position;

    /** Here {@code name} is what diagnostics call the text; besides {@code commentStart}, C's comments are known. */
    public AssemblyScanner(Supplier<String> name, String text, String commentStart) {
        this.name = name;
        this.text = text;
        this.commentStart = commentStart;
    }

    /** A scanner for the text that the statement at {@code start} expands to. */
    AssemblyScanner expansion(int start, String expanded) {
        return new AssemblyScanner(() -> positionOf(start) + ": <expansion>", expanded, commentStart);
    }

    /** Where the next token starts. */
    public int mark() {
        peek();
        return position;
    }

    public void reset(int mark) {
        position = mark;
    }

    /** The first character of the next token. */
    public char peek() {
        while (position < text.length()) {
            char next = text.charAt(position);
            if (text.startsWith(commentStart, position) || text.startsWith("//", position)) {
                int end = text.indexOf('\n', position);
                position = end < 0 ? text.length() : end;
            } else if (text.startsWith("/*", position)) {
                int end = text.indexOf("*/", position + 2);
                if (end < 0) {
                    throw errorAt(position, "this comment has no end");
                }
                position = end + 2;
            } else if (next == ' ' || next == '\t' || next == '\r' || next == '\f') {
                position++;
            } else {
                return next == ';' ? END : next;
            }
        }
        return END;
    }

    public boolean atStatementEnd() {
        return peek() == END;
    }

    /** Moves to the start of the next statement that is not empty, and tells whether there is one. */
    boolean nextStatement() {
        while ((atStatementEnd() || peek() == '#') && position < text.length()) {
            // Where a statement would start, this opens a comment on every machine.
            int last = peek() == '#' ? text.indexOf('\n', position) : position;
            position = last < 0 ? text.length() : last + 1;
        }
        return position < text.length();
    }

    public void expectStatementEnd() {
        if (!atStatementEnd()) {
            throw error("expected the end of the statement");
        }
    }

    /** The text up to the end of the statement, or up to the first of {@code stops} outside quotes and parentheses. */
    public String rawUntil(String stops) {
        int start = mark();
        int end = start;
        int depth = 0;
        for (char next = peek(); next != END && (depth > 0 || stops.indexOf(next) < 0); next = peek()) {
            if (depth == 0 && position > end && stops.contains(" ")) {
                break;
            }
            if (next == '"') {
                string();
            } else {
                depth += next == '(' ? 1 : next == ')' ? -1 : 0;
                position++;
            }
            end = position;
        }
        return text.substring(start, end);
    }

    String slice(int from, int to) {
        return text.substring(from, to);
    }

    public boolean accept(char wanted) {
        boolean found = peek() == wanted;
        if (found) {
            position++;
        }
        return found;
    }

    boolean accept(String sign) {
        boolean found = text.startsWith(sign, mark());
        if (found) {
            position += sign.length();
        }
        return found;
    }

    public void expect(char wanted) {
        if (!accept(wanted)) {
            throw error("expected '" + wanted + "'");
        }
    }

    public boolean atDigit() {
        return isDigit(peek());
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    static boolean isWordPart(char character) {
        return character >= 0x80 || Character.isLetterOrDigit(character) || "_.$".indexOf(character) >= 0;
    }

    /** The next run of letters, digits, dots, dollars and underscores, which may be empty. */
    public String word() {
        int start = mark();
        while (position < text.length() && isWordPart(text.charAt(position))) {
            position++;
        }
        return text.substring(start, position);
    }

    public String peekWord() {
        int start = mark();
        String word = word();
        position = start;
        return word;
    }

    /** Takes the next word if it is this one, in any case. */
    public boolean acceptWord(String wanted) {
        boolean found = peekWord().equalsIgnoreCase(wanted);
        if (found) {
            word();
        }
        return found;
    }

    /** The name of a symbol, which may be quoted. */
    String name() {
        int start = mark();
        String found = peek() == '"' ? quoted(false) : atDigit() ? "" : word();
        if (found.isEmpty() || found.indexOf(0) >= 0) {
            throw errorAt(start, "expected a name");
        }
        return found;
    }

    String string() {
        if (peek() != '"') {
            throw error("expected a string");
        }
        return quoted(true);
    }

    private String quoted(boolean hasEscapes) {
        int start = position++;
        StringBuilder result = new StringBuilder();
        for (char next = take(start); next != '"'; next = take(start)) {
            result.append(next != '\\' ? next : hasEscapes ? escape(start) : take(start));
        }
        return result.toString();
    }

    /** A character in single quotes, of which the closing one is optional. */
    char character() {
        int start = mark();
        position++;
        char next = take(start);
        char value = next == '\\' ? escape(start) : next;
        if (text.startsWith("'", position)) {
            position++;
        }
        return value;
    }

    private char take(int start) {
        if (position == text.length()) {
            throw errorAt(start, "this string has no end");
        }
        return text.charAt(position++);
    }

    private char escape(int start) {
        char next = take(start);
        if (next == 'x' || next == 'X') {
            return digits(16, Integer.MAX_VALUE);
        }
        if (next >= '0' && next <= '7') {
            position--;
            return digits(8, 3);
        }
        int known = "bfnrt".indexOf(next);
        return known < 0 ? next : "\b\f\n\r\t".charAt(known);
    }

    private char digits(int radix, int limit) {
        int value = 0;
        for (int count = 0; count < limit && position < text.length(); count++) {
            int digit = Character.digit(text.charAt(position), radix);
            if (digit < 0) {
                break;
            }
            value = (value * radix + digit) & 0xFF;
            position++;
        }
        return (char) value;
    }

    /** A mistake at the next token. */
    public InvalidInputException error(String reason) {
        return errorAt(mark(), reason);
    }

    public InvalidInputException errorAt(int offset, String reason) {
        return new InvalidInputException(positionOf(offset), reason);
    }

    Position positionOf(int offset) {
        int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
        int lineEnd = text.indexOf('\n', offset);
        int line = 1
                + (int) text.chars()
                        .limit(lineStart)
                        .filter(next -> next == '\n')
                        .count();
        String lineText = text.substring(lineStart, lineEnd < 0 ? text.length() : lineEnd);
        return new Position(name.get(), line, offset - lineStart + 1, lineText);
    }
}
