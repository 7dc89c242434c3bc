package dev.lathe.generator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Compiles the list of the operations that a machine selects. It becomes a class whose method {@code enter} fills the
 * product's {@code Legality.Table}, and which has a constant for each named list of types.
 *
 * <pre>
 * operations ToyOperations for ToyFeatures
 * types WORDS = i32 i64
 * legal add sub at WORDS
 * legal zext sext between i64 and i32 if has_extensions
 * </pre>
 */
final class LegalityCompiler {
    static final Set<String> KEYWORDS = Set.of("operations", "types", "legal");

    private final Vocabulary vocabulary;
    private final Map<String, List<String>> namedTypes = new LinkedHashMap<>();
    private final StringBuilder entries = new StringBuilder();

    private LegalityCompiler(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    /** The statements are those that start with one of the {@link #KEYWORDS}. There is at least one. */
    static JavaFile compile(List<Statement> statements, Vocabulary vocabulary) {
        Statement opening = statements.getFirst();
        if (!opening.keyword().equals("operations")) {
            throw opening.error("this must follow 'operations NAME for FEATURES'");
        }
        LegalityCompiler compiler = new LegalityCompiler(vocabulary);
        for (Statement statement : statements.subList(1, statements.size())) {
            Tokens tokens = new Tokens(statement);
            switch (statement.keyword()) {
                case "types" -> compiler.nameTypes(tokens);
                case "legal" -> compiler.addEntry(tokens);
                default -> throw statement.error("a description has one list of operations");
            }
            tokens.expectEnd();
        }
        return compiler.write(new Tokens(opening));
    }

    private void nameTypes(Tokens tokens) {
        String name = tokens.word();
        tokens.expect("=");
        if (namedTypes.putIfAbsent(name, types(tokens)) != null) {
            throw tokens.error("the name '" + name + "' is taken");
        }
    }

    /** The Java for each type of a list, which ends at the next keyword. */
    private List<String> types(Tokens tokens) {
        List<String> types = new ArrayList<>();
        do {
            String name = tokens.word();
            types.addAll(namedTypes.containsKey(name) ? namedTypes.get(name) : List.of(type(name, tokens)));
        } while (tokens.atWord() && !List.of("and", "if").contains(tokens.peek()));
        return types;
    }

    private String type(String name, Tokens tokens) {
        String java = vocabulary.type(name);
        if (java == null) {
            throw tokens.error("there is no type '" + name + "'");
        }
        return vocabulary.vectorTypes().getOrDefault(java, java);
    }

    private void addEntry(Tokens tokens) {
        String entry = "table.legal(" + operations(tokens) + ")";
        if (tokens.accept("at")) {
            entry += ".at(" + list(types(tokens)) + ");";
        } else {
            tokens.expect("between");
            String firsts = list(types(tokens));
            tokens.expect("and");
            entry += ".between(" + firsts + ", " + list(types(tokens)) + ");";
        }
        entries.append("        ").append(guards(tokens)).append(entry).append('\n');
    }

    private String operations(Tokens tokens) {
        StringJoiner operations = new StringJoiner(", ");
        do {
            String mnemonic = tokens.word();
            GenericOperation operation = vocabulary.operation(mnemonic);
            if (operation == null) {
                throw tokens.error("there is no operation '" + mnemonic + "'");
            }
            operations.add(operation.java());
        } while (!List.of("at", "between").contains(tokens.peek()));
        return operations.toString();
    }

    private String guards(Tokens tokens) {
        StringBuilder java = new StringBuilder();
        for (boolean hasMore = tokens.accept("if"); hasMore; hasMore = tokens.accept("and")) {
            String name = tokens.word();
            Helper helper = vocabulary.helper(name);
            if (helper == null
                    || helper.result() != Sort.BOOLEAN
                    || !helper.parameters().isEmpty()) {
                throw tokens.error("'" + name + "' is no boolean helper without parameters");
            }
            java.append("if ").append(helper.call(List.of())).append(' ');
        }
        return java.toString();
    }

    /** A list that has a name is made only once. */
    private String list(List<String> types) {
        return namedTypes.entrySet().stream()
                .filter(named -> named.getValue().equals(types))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(newList(types));
    }

    private static String newList(List<String> types) {
        return "List.of(" + String.join(", ", types) + ")";
    }

    private JavaFile write(Tokens opening) {
        String name = opening.word();
        opening.expect("for");
        String features = opening.word();
        opening.expectEnd();
        StringBuilder constants = new StringBuilder();
        namedTypes.forEach((constant, types) ->
                constants.append("    static final List<MachineType> %s = %s;\n".formatted(constant, newList(types))));
        return new JavaFile(name, """
                import dev.lathe.mir.MachineType;
                import dev.lathe.mir.Operation;
                import dev.lathe.target.Legality;
                import java.util.List;

                /** Generated from the list of operations in this package's descriptions. */
                final class %1$s {
                %3$s
                    private %1$s() {}

                    static void enter(Legality.Table table, %2$s features) {
                %4$s    }
                }
                """.formatted(name, features, constants, entries));
    }
}
