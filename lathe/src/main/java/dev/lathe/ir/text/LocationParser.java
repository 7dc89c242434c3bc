package dev.lathe.ir.text;

import dev.lathe.ir.debug.SourceLocation;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@code DILocation} without making the strings and lists of a node's general form. Most nodes of a module with
 * debug information are locations, and each is read about once.
 */
final class LocationParser {
    private static final Name KIND = nameOf("DILocation");
    private static final Name LINE = nameOf("line");
    private static final Name COLUMN = nameOf("column");
    private static final Name SCOPE = nameOf("scope");
    private static final Name INLINED_AT = nameOf("inlinedAt");

    private LocationParser() {}

    private static Name nameOf(String word) {
        Name name = new Name();
        name.setBytes(word.getBytes(StandardCharsets.ISO_8859_1));
        return name;
    }

    /** The definition at an offset; null if it is no location, or is written in any but the usual way. */
    static @Nullable SourceLocation parse(ModuleScope module, int offset) {
        Lexer lexer = new Lexer(module.source, offset);
        lexer.next();
        lexer.next();
        lexer.accept(Keyword.DISTINCT);
        if (lexer.token != Token.METADATA || !isAt(lexer, KIND)) {
            return null;
        }
        lexer.next();
        int line = 0;
        int column = 0;
        TextNode scope = null;
        TextNode inlinedAt = null;
        do {
            lexer.next();
            Name field = fieldAt(lexer);
            lexer.next();
            if (lexer.token == Token.INTEGER) {
                line = field == LINE ? (int) lexer.integer & Integer.MAX_VALUE : line;
                column = field == COLUMN ? (int) lexer.integer & Integer.MAX_VALUE : column;
            } else {
                TextNode node =
                        lexer.token == Token.METADATA && lexer.name.isNumber() ? module.nodes.get(lexer.name) : null;
                if (node == null) {
                    return null;
                }
                scope = field == SCOPE ? node : scope;
                inlinedAt = field == INLINED_AT ? node : inlinedAt;
            }
            lexer.next();
        } while (lexer.token == Token.COMMA);
        return scope == null || lexer.token != Token.CLOSE_PARENTHESIS
                ? null
                : new SourceLocation(line, column, scope, inlinedAt);
    }

    /** Null for a field that Lathe has no use for. */
    private static @Nullable Name fieldAt(Lexer lexer) {
        if (isAt(lexer, LINE) || isAt(lexer, COLUMN)) {
            return isAt(lexer, LINE) ? LINE : COLUMN;
        }
        return isAt(lexer, SCOPE) ? SCOPE : isAt(lexer, INLINED_AT) ? INLINED_AT : null;
    }

    private static boolean isAt(Lexer lexer, Name name) {
        return lexer.name.key == name.key && lexer.name.length == name.length;
    }
}
