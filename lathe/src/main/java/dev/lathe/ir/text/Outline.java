package dev.lathe.ir.text;

import dev.lathe.ir.IrSpelling;
import dev.lathe.support.IntList;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Where the top-level entities of a file start. This is the only serial walk over all the bytes, so it makes tokens
 * only outside brackets; function bodies, initializers and metadata nodes pass through one tight loop.
 */
final class Outline {
    private static final byte[] BLOCKADDRESS = "blockaddress".getBytes(StandardCharsets.ISO_8859_1);
    /** The rarest letter of that word is the one to watch for. */
    private static final int RARE_LETTER = 4;

    private static final boolean[] STOPS_IN_BRACES = stops("{}");
    private static final boolean[] STOPS_IN_BRACKETS = stops("[]");
    private static final boolean[] STOPS_IN_PARENTHESES = stops("()");

    /** The offset of each entity in order, but for the numbered metadata nodes, which go straight into the scope. */
    final IntList starts = new IntList(256);
    /** For each entity, the offset of whatever follows it. */
    final IntList ends = new IntList(256);
    /** The offset of each word {@code blockaddress}, wherever it stands. */
    final IntList blockAddresses = new IntList();

    private final Lexer lexer;
    private final byte[] bytes;

    Outline(ModuleScope module) {
        lexer = new Lexer(module.source, module.source.start);
        bytes = module.source.bytes;
        while (lexer.token != Token.END) {
            if (!startsEntity()) {
                throw lexer.expected("a top-level entity");
            } else if (lexer.token == Token.METADATA && lexer.name.isNumber()) {
                enterNode(module);
            } else {
                starts.add(lexer.start);
                do {
                    step();
                } while (lexer.token != Token.END && !startsEntity());
                ends.add(lexer.start);
            }
        }
    }

    private void enterNode(ModuleScope module) {
        if (module.nodes.get(lexer.name) != null) {
            throw lexer.error("'" + lexer.text() + "' is defined twice");
        }
        module.nodes.put(lexer.name, new TextNode(module, lexer.start, null));
        lexer.next();
        lexer.next();
        lexer.accept(Keyword.DISTINCT);
        if (lexer.accept(Token.EXCLAMATION)) {
            lexer.require(Token.OPEN_BRACE);
        } else if (lexer.accept(Token.METADATA)) {
            lexer.require(Token.OPEN_PARENTHESIS);
        } else {
            throw lexer.expected("a metadata node");
        }
        step();
    }

    private static boolean[] stops(String brackets) {
        boolean[] stops = new boolean[256];
        for (char character : (brackets + "\";/").toCharArray()) {
            stops[character] = true;
        }
        stops[BLOCKADDRESS[RARE_LETTER]] = true;
        return stops;
    }

    private void step() {
        switch (lexer.token) {
            case OPEN_BRACE -> lexer.moveTo(endOfBrackets(STOPS_IN_BRACES));
            case OPEN_BRACKET -> lexer.moveTo(endOfBrackets(STOPS_IN_BRACKETS));
            case OPEN_PARENTHESIS -> lexer.moveTo(endOfBrackets(STOPS_IN_PARENTHESES));
            default -> {
                if (lexer.at(Keyword.BLOCKADDRESS)) {
                    blockAddresses.add(lexer.start);
                }
                lexer.next();
            }
        }
    }

    private boolean startsEntity() {
        return switch (lexer.token) {
            case GLOBAL, LOCAL, COMDAT, METADATA, SUMMARY -> lexer.isFollowedBy('=');
            case WORD ->
                switch (lexer.word.keyword) {
                    case DEFINE, DECLARE, ATTRIBUTES, SOURCE_FILENAME, MODULE, USELISTORDER, USELISTORDER_BB -> true;
                    case TARGET -> !lexer.isFollowedBy('(');
                    default -> false;
                };
            default -> false;
        };
    }

    /** The offset after the bracket that closes the current one. */
    private int endOfBrackets(boolean[] stops) {
        int opening = bytes[lexer.start];
        int depth = 0;
        int at = lexer.start;
        while (at < bytes.length) {
            int character = bytes[at];
            if (character == '"') {
                at = lexer.endOfString(at);
            } else if (character == ';') {
                at = lexer.endOfLine(at);
            } else if (character == '/') {
                at = lexer.endOfBlockComment(at);
            } else if (character == BLOCKADDRESS[RARE_LETTER]) {
                noteBlockAddress(at++ - RARE_LETTER);
            } else if (character == opening) {
                depth++;
                at++;
            } else if (--depth == 0) {
                return at + 1;
            } else {
                at++;
            }
            at = nextStop(bytes, at, stops);
        }
        throw lexer.error("this bracket is never closed");
    }

    private static int nextStop(byte[] text, int from, boolean[] stops) {
        int at = from;
        while (at < text.length && !stops[text[at] & 0xff]) {
            at++;
        }
        return at;
    }

    private void noteBlockAddress(int from) {
        int to = from + BLOCKADDRESS.length;
        if (from > 0
                && to < bytes.length
                && bytes[from] == BLOCKADDRESS[0]
                && Arrays.equals(bytes, from, to, BLOCKADDRESS, 0, BLOCKADDRESS.length)
                && !IrSpelling.isNameCharacter(bytes[from - 1] & 0xff)
                && "%@!".indexOf(bytes[from - 1]) < 0
                && !IrSpelling.isNameCharacter(bytes[to] & 0xff)
                && bytes[to] != ':') {
            blockAddresses.add(from);
        }
    }
}
