package dev.lathe.generator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern, a guard or a result: {@code binding@*name.type(arguments)}, of which only the name is required. The name
 * may also be a number or a string.
 *
 * @param shared whether a star allows the matched instruction to have other users
 * @param arguments null for a bare name
 */
record Term(
        String binding,
        boolean shared,
        String name,
        String type,
        @Nullable List<Term> arguments) {
    static Term parse(Tokens tokens) {
        boolean shared = tokens.accept("*");
        String name = tokens.atNumber() || tokens.atString() ? tokens.next() : tokens.word();
        if (tokens.accept("@")) {
            Term bound = parse(tokens);
            return new Term(name, bound.shared, bound.name, bound.type, bound.arguments);
        }
        String type = tokens.accept(".") ? tokens.word() : "";
        return new Term("", shared, name, type, tokens.accept("(") ? parseArguments(tokens) : null);
    }

    private static List<Term> parseArguments(Tokens tokens) {
        List<Term> arguments = new ArrayList<>();
        while (!tokens.accept(")")) {
            if (!arguments.isEmpty()) {
                tokens.expect(",");
            }
            arguments.add(parse(tokens));
        }
        return arguments;
    }

    boolean isCall() {
        return arguments != null;
    }

    /** The type {@code _} only says that there is a result. */
    boolean namesType() {
        return !type.isEmpty() && !type.equals("_");
    }

    boolean isNumber() {
        return name.matches("-?\\d.*");
    }

    boolean isString() {
        return name.startsWith("\"");
    }

    /** The arguments; none for a bare name. */
    List<Term> children() {
        return arguments == null ? List.of() : arguments;
    }

    Term withChildren(List<Term> children) {
        return new Term(binding, shared, name, type, children);
    }
}
