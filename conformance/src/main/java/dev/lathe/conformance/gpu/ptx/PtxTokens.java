package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The tokens of PTX text. A name keeps its dots, so {@code ld.global.u32} is one token. */
final class PtxTokens {
    private final List<String> tokens = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();
    private int position;

    PtxTokens(String text) {
        int line = 1;
        for (int start = 0, end; start < text.length(); start = end) {
            char first = text.charAt(start);
            end = endOfToken(text, start);
            if (!Character.isWhitespace(first) && !(first == '/' && end > start + 1)) {
                tokens.add(text.substring(start, end));
                lines.add(line);
            }
            for (int i = start; i < end; i++) {
                line += text.charAt(i) == '\n' ? 1 : 0;
            }
        }
    }

    private static int endOfToken(String text, int start) {
        if (text.startsWith("//", start)) {
            return after(text, "\n", start);
        }
        if (text.startsWith("/*", start)) {
            return after(text, "*/", start + 2);
        }
        if (text.charAt(start) == '"') {
            return after(text, "\"", start + 1);
        }
        int end = start;
        while (end < text.length() && (isNamePart(text.charAt(end)) || text.startsWith("::", end))) {
            end += text.charAt(end) == ':' ? 2 : 1;
        }
        return Math.max(end, start + 1);
    }

    private static int after(String text, String closer, int from) {
        int found = text.indexOf(closer, from);
        return found < 0 ? text.length() : found + closer.length();
    }

    private static boolean isNamePart(char character) {
        return Character.isLetterOrDigit(character) || "_$%.".indexOf(character) >= 0;
    }

    boolean hasMore() {
        return position < tokens.size();
    }

    int line() {
        return lines.isEmpty() ? 1 : lines.get(Math.min(position, lines.size() - 1));
    }

    String peek() {
        if (!hasMore()) {
            throw new DeviceFault("the text ends early");
        }
        return tokens.get(position);
    }

    String next() {
        String token = peek();
        position++;
        return token;
    }

    boolean accept(String token) {
        boolean found = hasMore() && peek().equals(token);
        position += found ? 1 : 0;
        return found;
    }

    void expect(String token) {
        if (!accept(token)) {
            throw new DeviceFault("expected " + token + " but found " + peek());
        }
    }

    void skipPast(String token) {
        while (!accept(token)) {
            next();
        }
    }

    void skipLine() {
        int line = line();
        while (hasMore() && line() == line) {
            position++;
        }
    }

    /** Reads items with commas between them, and then a closing token. */
    <T> List<T> listUntil(String closer, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        while (!accept(closer)) {
            if (!items.isEmpty()) {
                expect(",");
            }
            items.add(item.get());
        }
        return items;
    }

    boolean isAtNumber() {
        return peek().equals("-") || Character.isDigit(peek().charAt(0));
    }

    /** Reads an integer, or the bits of a float in hexadecimal. */
    long number() {
        if (accept("-")) {
            return -number();
        }
        String token = next();
        String digits = token.endsWith("U") ? token.substring(0, token.length() - 1) : token;
        try {
            return digits.length() > 2 && digits.charAt(0) == '0' && "xXfFdD".indexOf(digits.charAt(1)) >= 0
                    ? Long.parseUnsignedLong(digits.substring(2), 16)
                    : Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10);
        } catch (NumberFormatException notANumber) {
            throw new DeviceFault("expected a number but found " + token);
        }
    }

    /** Reads the displacement after an address, if there is one. */
    long displacement() {
        return accept("+") || peek().equals("-") ? number() : 0;
    }
}
