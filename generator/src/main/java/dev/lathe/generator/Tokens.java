package dev.lathe.generator;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A cursor over the words, numbers, strings and signs of a {@link Statement}. */
final class Tokens {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|-?[\\w$]+|=>|\\.\\.|\\S");

    private final Statement statement;
    private final List<String> tokens;
    private int position;

    Tokens(Statement statement) {
        this.statement = statement;
        this.tokens = TOKEN.matcher(statement.text())
                .results()
                .map(MatchResult::group)
                .toList();
    }

    boolean atEnd() {
        return position == tokens.size();
    }

    /** The next token, or the empty string at the end. */
    String peek() {
        return atEnd() ? "" : tokens.get(position);
    }

    String next() {
        if (atEnd()) {
            throw error("the statement ends too early");
        }
        return tokens.get(position++);
    }

    boolean accept(String token) {
        boolean found = peek().equals(token);
        if (found) {
            position++;
        }
        return found;
    }

    void expect(String token) {
        if (!accept(token)) {
            throw expected("'" + token + "'");
        }
    }

    void expectEnd() {
        if (!atEnd()) {
            throw expected("the end of the statement");
        }
    }

    boolean atWord() {
        return peek().matches("[A-Za-z_$][\\w$]*");
    }

    String word() {
        if (!atWord()) {
            throw expected("a name");
        }
        return next();
    }

    boolean atNumber() {
        return peek().matches("-?(0|[1-9]\\d{0,17}|0x\\p{XDigit}{1,15})");
    }

    long number() {
        if (!atNumber()) {
            throw expected("a number");
        }
        return Long.decode(next());
    }

    boolean atString() {
        return peek().length() > 1 && peek().startsWith("\"");
    }

    /** A string, without its quotes. */
    String string() {
        if (!atString()) {
            throw expected("a string");
        }
        String quoted = next();
        return quoted.substring(1, quoted.length() - 1);
    }

    DescriptionException error(String reason) {
        return statement.error(reason);
    }

    private DescriptionException expected(String what) {
        return error("expected " + what + (atEnd() ? "" : ", not '" + peek() + "'"));
    }
}
