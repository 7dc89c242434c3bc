package dev.lathe.generator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the rules of one description. {@code rules Name extends Base} opens a set, which becomes a class; helpers
 * are known to all sets. Within a set, the first rule that matches is applied.
 */
final class RuleCompiler {
    private final Vocabulary vocabulary;
    private final Map<String, RuleSetWriter> sets = new LinkedHashMap<>();
    private @Nullable RuleSetWriter current;

    private RuleCompiler(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    static List<JavaFile> compile(
            List<Statement> statements, Function<String, @Nullable RuleTarget> rows, Path sourceRoot) {
        RuleCompiler compiler = new RuleCompiler(new Vocabulary(GenericOperation.readAll(sourceRoot), rows));
        statements.stream()
                .filter(statement -> statement.keyword().equals("helper"))
                .forEach(compiler.vocabulary::declareHelper);
        for (Statement statement : statements) {
            switch (statement.keyword()) {
                case "rules" -> compiler.open(statement);
                case "rule" -> compiler.add(statement);
                default -> {}
            }
        }
        List<JavaFile> files = new ArrayList<>();
        compiler.sets.values().forEach(set -> files.add(set.write(compiler.vocabulary.vectorTypes())));
        List<Statement> legality = statements.stream()
                .filter(statement -> LegalityCompiler.KEYWORDS.contains(statement.keyword()))
                .toList();
        if (!legality.isEmpty()) {
            files.add(LegalityCompiler.compile(legality, compiler.vocabulary));
        }
        return files;
    }

    /** A set may be opened again, in another file. */
    private void open(Statement statement) {
        Tokens tokens = new Tokens(statement);
        String name = tokens.word();
        tokens.expect("extends");
        String base = tokens.word();
        tokens.expectEnd();
        current = sets.computeIfAbsent(name, _ -> new RuleSetWriter(name, base));
    }

    private void add(Statement statement) {
        RuleSetWriter set = current;
        if (set == null) {
            throw statement.error("a rule must follow 'rules NAME extends BASE'");
        }
        List<CompiledRule> forms = new RuleParser(statement, vocabulary).compile();
        CompiledRule earlier = set.findShadowing(forms.getFirst());
        if (earlier != null) {
            Statement place = earlier.statement();
            throw statement.error(
                    "this rule never applies: the one at " + place.file() + ":" + place.line() + " comes first");
        }
        for (CompiledRule form : forms) {
            if (set.findShadowing(form) == null) {
                set.add(form);
            }
        }
    }
}
