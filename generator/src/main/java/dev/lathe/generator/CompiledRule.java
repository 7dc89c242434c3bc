package dev.lathe.generator;

import java.util.List;

/**
 * A rule as Java: the steps that decide whether it applies, and the statements that apply it.
 *
 * @param steps conditions, and declarations (which end in a semicolon) of the instructions that they look at
 * @param rootType the type that its first step asks of the root, or empty
 */
record CompiledRule(
        Statement statement, GenericOperation root, String rootType, List<String> steps, List<String> actions) {
    /** Whether this rule applies wherever a later one would. */
    boolean shadows(CompiledRule later) {
        return later.steps.containsAll(steps);
    }
}
