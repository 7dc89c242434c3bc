package dev.lathe.ir.text;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.Limits;
import dev.lathe.support.Bits;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Cuts bytes into tokens. It holds one token, the current one, in its fields, and allocates nothing for it. */
final class Lexer {
    private static final boolean[] IN_NAME = new boolean[256];
    private static final @Nullable Token[] PUNCTUATION = new Token[256];
    private static final int DIGITS_IN_LONG = 18;

    static {
        for (int character = 0; character < IN_NAME.length; character++) {
            IN_NAME[character] = IrSpelling.isNameCharacter(character);
        }
        for (Token token : Token.values()) {
            if (token.description.length() == "'x'".length() && token != Token.EXCLAMATION) {
                PUNCTUATION[token.description.charAt(1)] = token;
            }
        }
    }

    final TextSource source;
    /** The name in a word, a label, or a token with a sigil. */
    final Name name = new Name();

    Token token = Token.END;
    /** What the token means if it is a word. */
    Word word = Vocabulary.UNKNOWN;
    /** The offset of the token. */
    int start;
    /** The offset at which the token before this one ended. */
    int previousEnd;
    /** The value of an integer, unless it {@link #isLong is long}. */
    long integer;

    private final byte[] bytes;
    private int end;
    private int nesting;

    Lexer(TextSource source, int offset) {
        this.source = source;
        this.bytes = source.bytes;
        moveTo(offset);
    }

    /** Makes the token at or after the offset the current one. */
    void moveTo(int offset) {
        end = offset;
        next();
    }

    /** One method for the common tokens, since the JVM's quick compiler inlines next to nothing. */
    void next() {
        byte[] text = bytes;
        int at = end;
        previousEnd = at;
        word = Vocabulary.UNKNOWN;
        while (at < text.length) {
            int character = text[at] & 0xff;
            if (character <= ' ') {
                at++;
                continue;
            }
            start = at;
            Token punctuation = PUNCTUATION[character];
            if (punctuation != null) {
                token = punctuation;
                end = at + 1;
            } else if (character >= 'a') {
                scanWord(at);
            } else if (character == '%') {
                scanName(Token.LOCAL, at + 1);
            } else if (character != ';') {
                scanOther(character, at);
            } else {
                at = endOfLine(at);
                continue;
            }
            return;
        }
        start = at;
        end = at;
        token = Token.END;
    }

    int endOfLine(int from) {
        int at = from;
        while (bytes[at] != '\n' && bytes[at] != '\r') {
            at++;
        }
        return at;
    }

    private void scanOther(int character, int at) {
        switch (character) {
            case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+' -> scanNumber(at);
            case '@' -> scanName(Token.GLOBAL, at + 1);
            case '$' -> scanComdat(at);
            case '#' -> scanName(Token.HASH, at + 1);
            case '^' -> scanName(Token.SUMMARY, at + 1);
            case '!' -> scanMetadata(at + 1);
            case '"' -> scanString(at);
            case '/' -> moveTo(skipComments(at));
            default -> {
                scanWord(at);
                if (character == '.' && token == Token.WORD && name.toString().equals("...")) {
                    token = Token.ELLIPSIS;
                }
            }
        }
    }

    /** Passes a whole run of comments, so that the recursion through {@link #next} stays shallow. */
    private int skipComments(int from) {
        int at = from;
        while (at < bytes.length && (bytes[at] == '/' || bytes[at] == ';' || (bytes[at] & 0xff) <= ' ')) {
            at = bytes[at] == '/' ? endOfBlockComment(at) : bytes[at] == ';' ? endOfLine(at) : at + 1;
        }
        return at;
    }

    int endOfBlockComment(int from) {
        if (bytes[from + 1] != '*') {
            throw errorAt(from, "unexpected character");
        }
        for (int at = from + 2; at < bytes.length - 1; at++) {
            if (bytes[at] == '*' && bytes[at + 1] == '/') {
                return at + 2;
            }
        }
        throw errorAt(from, "this comment does not end");
    }

    private void scanWord(int from) {
        scanSpelling(from);
        if (end == from) {
            throw error(
                    bytes[from] < 0
                            ? "only ASCII characters can stand outside quotes and comments"
                            : "unexpected character");
        } else if (bytes[end] == ':') {
            end++;
            token = Token.LABEL;
        } else {
            token = Token.WORD;
            word = Vocabulary.find(name);
        }
    }

    private void scanSpelling(int from) {
        byte[] text = bytes;
        boolean[] inName = IN_NAME;
        int at = from;
        long key = 0;
        for (int character = text[at] & 0xff; inName[character]; character = text[++at] & 0xff) {
            key = Name.extend(key, character);
        }
        name.set(text, from, at, key);
        end = at;
    }

    private void scanComdat(int at) {
        scanName(Token.COMDAT, at + 1);
        if (bytes[end] == ':') {
            scanWord(at);
        }
    }

    private void scanName(Token kind, int from) {
        token = kind;
        int first = bytes[from];
        if (isDigit(first)) {
            scanDigits(from);
            setNumberAsName(from);
        } else if (first == '"') {
            end = endOfString(from);
            setQuotedName(from);
        } else {
            scanSpelling(from);
            if (end == from) {
                throw error("expected a name after this character");
            }
        }
    }

    private void setNumberAsName(int from) {
        if (end - from > DIGITS_IN_LONG || integer >= Integer.MAX_VALUE) {
            throw error("this number is too large for a name");
        }
        name.setNumber((int) integer);
    }

    private void setQuotedName(int quote) {
        name.setBytes(unescape(quote + 1, end - 1));
        for (byte character : name.bytes) {
            if (character == 0) {
                throw error("a name cannot hold a zero byte");
            }
        }
    }

    private void scanMetadata(int from) {
        if (!IN_NAME[bytes[from] & 0xff] && bytes[from] != '\\') {
            token = Token.EXCLAMATION;
            end = from;
            return;
        }
        scanName(Token.METADATA, bytes[from] == '\\' ? from + 1 : from);
        if (bytes[end] == '\\' || bytes[from] == '\\') {
            while (IN_NAME[bytes[end] & 0xff] || bytes[end] == '\\') {
                end++;
            }
            name.setBytes(unescape(from, end));
        }
    }

    private void scanDigits(int from) {
        byte[] text = bytes;
        int at = from;
        long value = 0;
        for (int character = text[at]; isDigit(character); character = text[++at]) {
            value = value * 10 + (character - '0');
        }
        integer = value;
        end = at;
    }

    private void scanNumber(int from) {
        int digits = isDigit(bytes[from]) ? from : from + 1;
        scanDigits(digits);
        int after = bytes[end] & 0xff;
        if (after == ':' && digits == from) {
            setNumberAsName(from);
            end++;
            token = Token.LABEL;
        } else if (IN_NAME[after] || after == ':' || end == digits) {
            scanFloat(from, digits);
        } else {
            token = Token.INTEGER;
            integer = bytes[from] == '-' ? -integer : integer;
        }
    }

    /** Finds only the end; the parser of constants checks the form. A label can start like a number, too. */
    private void scanFloat(int from, int digits) {
        scanSpelling(digits);
        if (bytes[end] == ':') {
            name.set(bytes, from, end++);
            token = Token.LABEL;
            return;
        }
        if (bytes[end] == '+' && (bytes[end - 1] == 'e' || bytes[end - 1] == 'E')) {
            scanSpelling(end + 1);
        }
        token = Token.FLOAT;
    }

    private void scanString(int from) {
        end = endOfString(from);
        token = Token.STRING;
        if (bytes[end] == ':') {
            setQuotedName(from);
            end++;
            token = Token.LABEL;
        }
    }

    /** The offset after the closing quote. A quote inside a string is always written as an escape. */
    int endOfString(int quote) {
        byte[] text = bytes;
        for (int at = quote + 1; at < text.length; at++) {
            if (text[at] == '"') {
                return at + 1;
            }
        }
        throw errorAt(quote, "this string does not end");
    }

    private byte[] unescape(int from, int to) {
        byte[] result = new byte[to - from];
        int size = 0;
        int at = from;
        while (at < to) {
            byte character = bytes[at++];
            if (character == '\\' && at < to && bytes[at] == '\\') {
                at++;
            } else if (character == '\\'
                    && at + 1 < to
                    && HexFormat.isHexDigit(bytes[at])
                    && HexFormat.isHexDigit(bytes[at + 1])) {
                character = (byte) (HexFormat.fromHexDigit(bytes[at]) << 4 | HexFormat.fromHexDigit(bytes[at + 1]));
                at += 2;
            }
            result[size++] = character;
        }
        return size == result.length ? result : Arrays.copyOf(result, size);
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    /** Whether the current integer may not fit in a {@code long}. */
    boolean isLong() {
        return end - start > DIGITS_IN_LONG;
    }

    /** Whether the first byte after this token and the spaces that follow it is the given one. */
    boolean isFollowedBy(char character) {
        int at = skipComments(end);
        return at < bytes.length && bytes[at] == character;
    }

    /** The current token as it is written. */
    String text() {
        return text(start, end);
    }

    String text(int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.ISO_8859_1);
    }

    boolean at(Keyword keyword) {
        return word.keyword == keyword;
    }

    boolean accept(Token expected) {
        if (token != expected) {
            return false;
        }
        next();
        return true;
    }

    boolean accept(Keyword expected) {
        if (word.keyword != expected) {
            return false;
        }
        next();
        return true;
    }

    /** Takes a word that spells one of the constants, if there is one. */
    <T extends Enum<T>> @Nullable T acceptOneOf(T[] constants) {
        if (token == Token.WORD) {
            for (T constant : constants) {
                if (constant.name().length() == name.length
                        && IrSpelling.keyword(constant).equals(name.toString())) {
                    next();
                    return constant;
                }
            }
        }
        return null;
    }

    void require(Token expected) {
        if (token != expected) {
            throw expected(expected.description);
        }
    }

    void expect(Token expected) {
        require(expected);
        next();
    }

    void expect(Keyword expected) {
        if (!accept(expected)) {
            throw expected("'" + IrSpelling.keyword(expected) + "'");
        }
    }

    /** Takes a string, with one byte in each character. */
    String string() {
        require(Token.STRING);
        String string = new String(unescape(start + 1, end - 1), StandardCharsets.ISO_8859_1);
        next();
        return string;
    }

    /** Takes an integer from 0 to 2^63 - 1. */
    long count() {
        require(Token.INTEGER);
        if (integer < 0 || (isLong() && !Long.toString(integer).equals(text()))) {
            throw error("this number is out of range");
        }
        long count = integer;
        next();
        return count;
    }

    /** Takes the number after {@code align}. */
    long alignment() {
        int offset = start;
        long alignment = count();
        if (!Bits.isPowerOfTwo(alignment) || alignment > Limits.ALIGNMENT) {
            throw errorAt(offset, "an alignment must be a power of two, and at most 2^32");
        }
        return alignment;
    }

    /** Passes the current opening parenthesis and all up to its partner. */
    void skipParentheses() {
        int depth = 0;
        do {
            if (token == Token.END) {
                throw expected("')'");
            }
            depth += token == Token.OPEN_PARENTHESIS ? 1 : token == Token.CLOSE_PARENTHESIS ? -1 : 0;
            next();
        } while (depth > 0);
    }

    /** Counts one level of the parsers' recursion. */
    void enterNested() {
        if (++nesting > Limits.NESTING) {
            throw unsupported("nesting deeper than " + Limits.NESTING + " levels");
        }
    }

    void leaveNested() {
        nesting--;
    }

    /** The diagnostic for a token that does not belong here, or that belongs to a feature which Lathe lacks. */
    CompileException expected(String what) {
        return word.unsupportedFeature != null ? unsupported(word.unsupportedFeature) : error("expected " + what);
    }

    CompileException unsupported(String feature) {
        return new UnsupportedInputException(source.position(start), "Lathe does not support " + feature);
    }

    CompileException error(String reason) {
        return errorAt(start, reason);
    }

    CompileException errorAt(int offset, String reason) {
        return new InvalidInputException(source.position(offset), reason);
    }
}
