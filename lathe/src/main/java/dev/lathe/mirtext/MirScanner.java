package dev.lathe.mirtext;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Source;
import dev.lathe.support.Bits;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads the words, numbers and marks of machine IR text, and makes its diagnostics. Line ends are significant. */
final class MirScanner implements Source {
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
    /** Enough for the widest integer of LLVM IR that is of any use, and little enough to convert at once. */
    private static final int LONGEST_WORD = 40_000;

    private final String file;
    /** One byte in each character. */
    private final String text;

    private int offset;
    private int tokenStart;

    MirScanner(String file, byte[] bytes) {
        this.file = file;
        this.text = new String(bytes, StandardCharsets.ISO_8859_1);
        this.offset = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
    }

    @Override
    public Position position(int at) {
        int start = text.lastIndexOf('\n', at - 1) + 1;
        int end = text.indexOf('\n', at);
        int line = 1
                + (int) text.chars()
                        .limit(start)
                        .filter(character -> character == '\n')
                        .count();
        return new Position(
                file,
                line,
                at - start + 1,
                text.substring(start, end < 0 ? text.length() : end).stripTrailing());
    }

    /** An error at the token that was last read or looked at. */
    InvalidInputException error(String reason) {
        return error(tokenStart, reason);
    }

    InvalidInputException error(int at, String reason) {
        return new InvalidInputException(position(at), reason);
    }

    /** Where the next token starts. */
    int offset() {
        peek();
        return offset;
    }

    void rewind(int earlierOffset) {
        offset = earlierOffset;
    }

    /** The first character of the next token. The end of the text counts as the end of a line. */
    char peek() {
        while (current() == ' ' || current() == '\t' || current() == '\r') {
            offset++;
        }
        if (current() == ';') {
            while (current() != '\n') {
                offset++;
            }
        }
        tokenStart = offset;
        return current();
    }

    private char current() {
        return offset < text.length() ? text.charAt(offset) : '\n';
    }

    /** Skips empty lines, and tells whether anything follows. */
    boolean nextLine() {
        while (peek() == '\n' && offset < text.length()) {
            offset++;
        }
        return offset < text.length();
    }

    void expectLineEnd() {
        if (peek() != '\n') {
            throw error("expected the end of the line");
        }
    }

    boolean accept(char mark) {
        boolean found = peek() == mark;
        offset += found ? 1 : 0;
        return found;
    }

    void expect(char mark) {
        if (!accept(mark)) {
            throw error("expected '" + mark + "'");
        }
    }

    boolean atArrow() {
        return peek() == '-' && text.startsWith("->", offset);
    }

    /** The next token if it is a word, else the empty string. */
    String peekWord() {
        peek();
        int end = offset;
        while (end < text.length() && Spelling.isWordCharacter(text.charAt(end))) {
            end++;
        }
        if (end - offset > LONGEST_WORD) {
            throw error("a word is too long");
        }
        return text.substring(offset, end);
    }

    String word() {
        String word = peekWord();
        if (word.isEmpty()) {
            throw error("expected a word");
        }
        offset += word.length();
        return word;
    }

    boolean accept(String word) {
        boolean found = peekWord().equals(word);
        offset += found ? word.length() : 0;
        return found;
    }

    void expect(String word) {
        if (!accept(word)) {
            throw error("expected '" + word + "'");
        }
    }

    /** The constant that the next word names, if any. */
    <T extends Enum<?>> @Nullable T accept(T[] constants) {
        for (T constant : constants) {
            if (accept(Spelling.of(constant))) {
                return constant;
            }
        }
        return null;
    }

    <T extends Enum<?>> T expect(T[] constants) {
        T constant = accept(constants);
        if (constant == null) {
            throw error("expected one of "
                    + Arrays.stream(constants).map(Spelling::of).toList());
        }
        return constant;
    }

    /** A word or a string. */
    String name() {
        return peek() == '"' ? string() : word();
    }

    String string() {
        expect('"');
        StringBuilder result = new StringBuilder();
        for (; current() != '"'; offset++) {
            if (current() == '\n') {
                throw error("a string does not end");
            }
            result.append(current() == '\\' ? escape() : current());
        }
        offset++;
        return result.toString();
    }

    private char escape() {
        int start = offset;
        for (int digit = 0; digit < 2; digit++) {
            offset++;
            if (!HexFormat.isHexDigit(current())) {
                throw error(start, "expected two hexadecimal digits after '\\'");
            }
        }
        return (char) HexFormat.fromHexDigits(text, start + 1, start + 3);
    }

    boolean atNumber() {
        return Character.isDigit(peek()) || (peek() == '-' && !atArrow());
    }

    BigInteger bigInteger() {
        int start = offset();
        boolean negative = accept('-');
        String digits = peekWord();
        if (digits.isEmpty() || !digits.chars().allMatch(Character::isDigit)) {
            throw error("expected a number");
        }
        offset += digits.length();
        tokenStart = start;
        return negative ? new BigInteger(digits).negate() : new BigInteger(digits);
    }

    long number() {
        return number(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    long number(long least, long most) {
        BigInteger value = bigInteger();
        if (value.bitLength() >= Long.SIZE || value.longValue() < least || value.longValue() > most) {
            throw error("expected a number from " + least + " to " + most);
        }
        return value.longValue();
    }

    long alignment() {
        long alignment = number(1, 1 << 30);
        if (!Bits.isPowerOfTwo(alignment)) {
            throw error("an alignment must be a power of two");
        }
        return alignment;
    }

    /** The {@code +8} or {@code -8} that may follow an address. */
    long displacement(long least, long most) {
        return accept('+') || (peek() == '-' && !atArrow()) ? number(least, most) : 0;
    }

    float probability() {
        String word = word();
        if (!word.matches("[01](\\.[0-9]+)?")) {
            throw error("expected a probability");
        }
        return Float.parseFloat(word);
    }
}
