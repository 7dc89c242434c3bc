package dev.lathe.generator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node in the decision tree of one operation, in which neighbouring rules share the steps that they start with. */
sealed interface Decision {
    /** Every step has held, so the rule applies. */
    record Outcome(CompiledRule rule) implements Decision {}

    /** A step of {@link CompiledRule#steps}, and what is tried after it, in order. */
    record Step(String java, List<Decision> next) implements Decision {
        /** The variable that the step declares, or null if it is a condition. */
        @Nullable
        String declared() {
            return java.endsWith(";") ? java.substring(java.indexOf(' ') + 1, java.indexOf(" =")) : null;
        }
    }

    static List<Decision> of(List<CompiledRule> rules) {
        return of(rules, 0);
    }

    /** The decisions between rules that agree in their first {@code depth} steps. */
    private static List<Decision> of(List<CompiledRule> rules, int depth) {
        List<Decision> decisions = new ArrayList<>();
        int start = 0;
        while (start < rules.size()) {
            CompiledRule first = rules.get(start);
            if (first.steps().size() == depth) {
                decisions.add(new Outcome(first));
                break;
            }
            String step = first.steps().get(depth);
            int end = start + 1;
            while (end < rules.size() && hasStep(rules.get(end), depth, step)) {
                end++;
            }
            decisions.add(new Step(step, of(rules.subList(start, end), depth + 1)));
            start = end;
        }
        return decisions;
    }

    private static boolean hasStep(CompiledRule rule, int depth, String step) {
        return rule.steps().size() > depth && rule.steps().get(depth).equals(step);
    }

    /** The number of steps and outcomes. */
    static int size(List<Decision> decisions) {
        int size = decisions.size();
        for (Decision decision : decisions) {
            size += decision instanceof Step step ? size(step.next()) : 0;
        }
        return size;
    }
}
