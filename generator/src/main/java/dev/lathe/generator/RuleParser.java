package dev.lathe.generator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Compiles {@code rule PATTERN if GUARD and not GUARD => RESULT; RESULT}, once for each way that its pattern commutes. */
final class RuleParser {
    private record Guard(boolean negated, Term term) {}

    private final Statement statement;
    private final Vocabulary vocabulary;
    private final Term pattern;
    private final List<Guard> guards = new ArrayList<>();
    private final List<Term> results = new ArrayList<>();

    RuleParser(Statement statement, Vocabulary vocabulary) {
        this.statement = statement;
        this.vocabulary = vocabulary;
        Tokens tokens = new Tokens(statement);
        pattern = Term.parse(tokens);
        for (boolean more = tokens.accept("if"); more; more = tokens.accept("and")) {
            guards.add(new Guard(tokens.accept("not"), Term.parse(tokens)));
        }
        tokens.expect("=>");
        do {
            results.add(Term.parse(tokens));
        } while (tokens.accept(";"));
        tokens.expectEnd();
    }

    /** The rule as it is written, and then its commuted forms. */
    List<CompiledRule> compile() {
        return orders(pattern).stream().map(this::compile).toList();
    }

    private CompiledRule compile(Term form) {
        PatternCompiler matcher = new PatternCompiler(statement, vocabulary);
        GenericOperation root = matcher.matchRoot(form);
        ResultCompiler compiler = new ResultCompiler(statement, vocabulary, matcher.variables());
        List<String> steps = matcher.steps();
        for (Guard guard : guards) {
            steps.add((guard.negated() ? "!" : "") + compiler.guard(guard.term()));
        }
        List<String> actions = new ArrayList<>();
        for (Term result : results.subList(0, results.size() - 1)) {
            actions.add(compiler.intermediate(result));
        }
        actions.addAll(compiler.last(results.getLast()));
        steps.addAll(compiler.requirements());
        return new CompiledRule(statement, root, form.namesType() ? form.type() : "", steps, actions);
    }

    private List<Term> orders(Term term) {
        if (!term.isCall()) {
            return List.of(term);
        }
        List<List<Term>> choices = List.of(List.of());
        for (Term child : term.children()) {
            choices = choices.stream()
                    .flatMap(chosen -> orders(child).stream()
                            .map(order -> Stream.concat(chosen.stream(), Stream.of(order))
                                    .toList()))
                    .toList();
        }
        List<Term> forms =
                new ArrayList<>(choices.stream().map(term::withChildren).toList());
        if (isWorthCommuting(term)) {
            for (List<Term> chosen : choices) {
                List<Term> exchanged = new ArrayList<>(chosen);
                Collections.swap(exchanged, 0, 1);
                forms.add(term.withChildren(exchanged));
            }
        }
        return forms;
    }

    /** The builder keeps constants on the right, so a pattern with one needs no second form. */
    private boolean isWorthCommuting(Term term) {
        GenericOperation operation = vocabulary.operation(term.name());
        if (operation == null || !operation.commutes() || term.children().size() < 2) {
            return false;
        }
        Term right = term.children().get(1);
        return !right.isNumber() && !right.name().equals("constant");
    }
}
