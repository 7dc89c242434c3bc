package dev.lathe.generator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Writes a set of rules as a class: a switch on the root's operation, and a matcher for each operation. */
final class RuleSetWriter {
    private static final List<String> IMPORTS = List.of(
            "dev.lathe.ir.Flags",
            "dev.lathe.ir.Predicate",
            "dev.lathe.mir.*",
            "dev.lathe.support.Bits",
            "dev.lathe.target.PassContext");

    private final String name;
    private final String base;
    private final Map<GenericOperation, List<CompiledRule>> rules = new LinkedHashMap<>();
    private final StringBuilder text = new StringBuilder();

    RuleSetWriter(String name, String base) {
        this.name = name;
        this.base = base;
    }

    @Nullable
    CompiledRule findShadowing(CompiledRule rule) {
        return rules.getOrDefault(rule.root(), List.of()).stream()
                .filter(earlier -> earlier.shadows(rule))
                .findFirst()
                .orElse(null);
    }

    /** Rules for different types never compete, so a rule may move up past them to join those of its own type. */
    void add(CompiledRule rule) {
        List<CompiledRule> siblings = rules.computeIfAbsent(rule.root(), _ -> new ArrayList<>());
        for (int index = siblings.size() - 1; index >= 0 && !rule.rootType().isEmpty(); index--) {
            String type = siblings.get(index).rootType();
            if (type.equals(rule.rootType())) {
                siblings.add(index + 1, rule);
                return;
            }
            if (type.isEmpty()) {
                break;
            }
        }
        siblings.add(rule);
    }

    JavaFile write(SortedMap<String, String> vectorTypes) {
        IMPORTS.forEach(imported -> line(0, "import " + imported + ";"));
        line(0, "");
        line(0, "/** Generated from the rules in this package's descriptions. */");
        line(0, "@SuppressWarnings(\"cast\") // A helper cannot know whether its argument needs its cast.");
        line(0, "final class " + name + " extends " + base + " {");
        vectorTypes.forEach(
                (constant, value) -> line(1, "private static final MachineType " + constant + " = " + value + ";"));
        line(1, name + "(PassContext context) {");
        line(2, "super(context);");
        line(1, "}");
        writeMatchers();
        line(0, "}");
        return new JavaFile(name, text.toString());
    }

    private void writeMatchers() {
        StringBuilder methods = new StringBuilder();
        line(1, "@Override");
        line(1, "protected boolean match(Instruction root, MachineType type) {");
        line(2, "return switch (root.operation()) {");
        rules.forEach((operation, list) -> {
            MatcherWriter matcher = new MatcherWriter(operation, list);
            line(3, "case " + operation.constant() + " -> " + matcher.call() + ";");
            methods.append(matcher.methods());
        });
        line(3, "default -> false;");
        line(2, "};");
        line(1, "}");
        text.append(methods);
    }

    private void line(int indent, String line) {
        text.append("    ".repeat(indent)).append(line).append('\n');
    }
}
