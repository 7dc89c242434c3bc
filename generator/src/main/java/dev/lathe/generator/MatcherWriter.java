package dev.lathe.generator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the decision tree of one operation as Java methods.
 *
 * <p>The methods are small: in a large tree, what lies behind each test is a method of its own. HotSpot's time to compile
 * a method grows faster than its size, and most branches are never taken, so are then never compiled.
 */
final class MatcherWriter {
    /** A tree of up to this many steps is not divided. */
    private static final int MOST_STEPS = 10;

    private static final int MOST_BRANCHES = 16;

    /** Where in its method a decision lies. */
    private enum Place {
        /** The method holds all of its tree. */
        WHOLE,
        /** Before the first fork. */
        TRUNK,
        /** After a fork, where the first test ends the method's share. */
        BRANCH
    }

    /** @param instructions the variables that it takes besides the root and its type */
    private record Method(String name, List<String> instructions, List<Decision> body) {
        String call() {
            return name + "(root, type" + listed(", ") + ")";
        }

        String declaration() {
            return "private boolean " + name + "(Instruction root, MachineType type" + listed(", Instruction ") + ")";
        }

        private String listed(String prefix) {
            return instructions.stream().map(variable -> prefix + variable).collect(Collectors.joining());
        }
    }

    private final String prefix;
    private final List<Method> methods = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    MatcherWriter(GenericOperation operation, List<CompiledRule> rules) {
        prefix = "match_" + operation.mnemonic() + "_";
        newMethod(List.of(), Decision.of(rules));
        for (int index = 0; index < methods.size(); index++) {
            write(methods.get(index));
        }
    }

    /** The expression that tries every rule. */
    String call() {
        return methods.getFirst().call();
    }

    String methods() {
        return text.toString();
    }

    private Method newMethod(List<String> instructions, List<Decision> body) {
        methods.add(new Method(prefix + methods.size(), instructions, body));
        return methods.getLast();
    }

    private void write(Method method) {
        List<Decision> body = method.body();
        line(1, method.declaration() + " {");
        writeAll(body, method.instructions(), Decision.size(body) > MOST_STEPS ? Place.TRUNK : Place.WHOLE, 2);
        if (!endsInOutcome(body)) {
            line(2, "return false;");
        }
        line(1, "}");
    }

    private static boolean endsInOutcome(List<Decision> decisions) {
        return decisions.size() <= MOST_BRANCHES && decisions.getLast() instanceof Decision.Outcome;
    }

    private void writeAll(List<Decision> decisions, List<String> instructions, Place outer, int indent) {
        Place place = outer == Place.TRUNK && decisions.size() > 1 ? Place.BRANCH : outer;
        int count = Math.min(decisions.size(), MOST_BRANCHES);
        for (Decision decision : decisions.subList(0, count)) {
            switch (decision) {
                case Decision.Outcome outcome -> writeOutcome(outcome.rule(), indent);
                case Decision.Step step -> writeStep(step, instructions, place, indent);
            }
        }
        if (count < decisions.size()) {
            writeCall(decisions.subList(count, decisions.size()), instructions, indent);
        }
    }

    private void writeStep(Decision.Step step, List<String> instructions, Place place, int indent) {
        String declared = step.declared();
        line(indent, declared != null ? "{ " + step.java() : "if (" + step.java() + ") {");
        if (declared != null) {
            writeAll(
                    step.next(),
                    Stream.concat(instructions.stream(), Stream.of(declared)).toList(),
                    place,
                    indent + 1);
        } else if (place == Place.BRANCH) {
            writeCall(step.next(), instructions, indent + 1);
        } else {
            writeAll(step.next(), instructions, place, indent + 1);
        }
        line(indent, "}");
    }

    private void writeCall(List<Decision> decisions, List<String> instructions, int indent) {
        line(indent, "if (" + newMethod(instructions, decisions).call() + ") return true;");
    }

    private void writeOutcome(CompiledRule rule, int indent) {
        Statement statement = rule.statement();
        line(indent, "// " + Path.of(statement.file()).getFileName() + ":" + statement.line());
        rule.actions().forEach(action -> line(indent, action));
    }

    private void line(int indent, String line) {
        text.append("    ".repeat(indent)).append(line).append('\n');
    }
}
