package dev.lathe.generator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a set of rules as a class: a switch on the root's operation, and for each operation a decision tree in which
 * neighbouring rules share the steps that they start with.
 */
final class RuleSetWriter {
    /** Keeps each method far below the 8,000 bytes past which HotSpot compiles none. */
    private static final int CHARACTERS_PER_METHOD = 9000;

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
        writeDispatch();
        rules.forEach(this::writeMethods);
        line(0, "}");
        return new JavaFile(name, text.toString());
    }

    private void writeDispatch() {
        line(1, "@Override");
        line(1, "protected boolean match(Instruction root, MachineType type) {");
        line(2, "return switch (root.operation()) {");
        rules.forEach((operation, list) -> {
            String calls = IntStream.range(0, methods(list).size())
                    .mapToObj(part -> methodName(operation, part) + "(root, type)")
                    .collect(Collectors.joining(" || "));
            line(3, "case " + operation.constant() + " -> " + calls + ";");
        });
        line(3, "default -> false;");
        line(2, "};");
        line(1, "}");
    }

    private void writeMethods(GenericOperation operation, List<CompiledRule> list) {
        List<List<CompiledRule>> methods = methods(list);
        for (int part = 0; part < methods.size(); part++) {
            List<CompiledRule> method = methods.get(part);
            line(1, "private boolean " + methodName(operation, part) + "(Instruction root, MachineType type) {");
            writeTree(method, 0, 2);
            if (!method.getLast().steps().isEmpty()) {
                line(2, "return false;");
            }
            line(1, "}");
        }
    }

    private static String methodName(GenericOperation operation, int part) {
        return "match_" + operation.mnemonic() + "_" + part;
    }

    private static List<List<CompiledRule>> methods(List<CompiledRule> list) {
        List<List<CompiledRule>> methods = new ArrayList<>();
        int size = CHARACTERS_PER_METHOD;
        for (CompiledRule rule : list) {
            if (size >= CHARACTERS_PER_METHOD) {
                methods.add(new ArrayList<>());
                size = 0;
            }
            methods.getLast().add(rule);
            size += rule.steps().toString().length() + rule.actions().toString().length();
        }
        return methods;
    }

    /** Writes rules that agree in their first {@code depth} steps. */
    private void writeTree(List<CompiledRule> list, int depth, int indent) {
        int start = 0;
        while (start < list.size()) {
            CompiledRule first = list.get(start);
            if (first.steps().size() == depth) {
                line(
                        indent,
                        "// " + Path.of(first.statement().file()).getFileName() + ":"
                                + first.statement().line());
                first.actions().forEach(action -> line(indent, action));
                return;
            }
            String step = first.steps().get(depth);
            int end = start + 1;
            while (end < list.size()
                    && list.get(end).steps().size() > depth
                    && list.get(end).steps().get(depth).equals(step)) {
                end++;
            }
            line(indent, step.endsWith(";") ? "{ " + step : "if (" + step + ") {");
            writeTree(list.subList(start, end), depth + 1, indent + 1);
            line(indent, "}");
            start = end;
        }
    }

    private void line(int indent, String line) {
        text.append("    ".repeat(indent)).append(line).append('\n');
    }
}
