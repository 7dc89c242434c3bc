package dev.lathe.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Mistakes in rules. What right rules do is tested by running the code that they select. */
final class RuleCompilerTest {
    private static final Map<String, RuleTarget> ROWS = Map.of(
            "ADDrr",
                    new RuleTarget("Opcodes.ADDrr", 1, List.of(RuleTarget.Source.REGISTER, RuleTarget.Source.REGISTER)),
            "ADDri",
                    new RuleTarget(
                            "Opcodes.ADDri", 1, List.of(RuleTarget.Source.REGISTER, RuleTarget.Source.IMMEDIATE)));

    private static String compile(String rules) {
        List<Statement> statements = StatementReader.read("a.desc", "rules Rules extends Base\n" + rules);
        return RuleCompiler.compile(statements, ROWS::get, Path.of("../lathe/src/main/java"))
                .getFirst()
                .source();
    }

    private static void assertRejected(String rules, String message) {
        assertThatThrownBy(() -> compile(rules))
                .isInstanceOf(DescriptionException.class)
                .hasMessage(message);
    }

    @Test
    void rejectsAShadowedRule() {
        assertRejected(
                "rule add(x, y) => ADDrr(x, y)\nrule add.i32(x, constant(c)) => ADDri(x, c)",
                "a.desc:3: error: this rule never applies: the one at a.desc:2 comes first");
    }

    @Test
    void rejectsARuleThatOnlyCommutesAnother() {
        assertRejected(
                "rule add(shl(x, 1), y) => ADDrr(x, y)\nrule add(y, shl(x, 1)) => ADDrr(y, x)",
                "a.desc:3: error: this rule never applies: the one at a.desc:2 comes first");
    }

    @Test
    void acceptsTheGeneralRuleAfterTheSpecialOne() {
        String java = compile("rule add.i32(x, constant(c)) => ADDri(x, c)\nrule add(x, y) => ADDrr(x, y)");
        assertThat(java).containsSubsequence("Opcodes.ADDri", "Opcodes.ADDrr");
    }

    @Test
    void dividesALargeTreeIntoSmallMethods() {
        String java = compile("""
                for n in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 {
                  rule add(shl(x, ${n}), mul(y, ${n})) => ADDrr(x, y)
                }""");
        assertThat(java.split("Opcodes.ADDrr", -1)).hasSize(2 * 20 + 1);
        assertThat(java.split("private boolean", -1))
                .allSatisfy(method -> assertThat(method.lines()).hasSizeLessThan(100));
    }

    @Test
    void checksSortsAndCounts() {
        assertRejected("rule add(x, y) => ADDri(x, y)", "a.desc:2: error: 'y' is register, where operand is needed");
        assertRejected("rule add(x, y) => ADDrr(x)", "a.desc:2: error: 'ADDrr' takes 2 operands, not 1");
        assertRejected("rule add(x) => x", "a.desc:2: error: 'add' has 2 operands");
        assertRejected("rule add(x, y) if x => x", "a.desc:2: error: 'x' is register, where boolean is needed");
    }

    @Test
    void onlyTheRootStandsForItsType() {
        assertRejected(
                "helper above(register): instruction\nhelper wide(type): boolean\nrule add(x, y) if wide(above(x)) => x",
                "a.desc:4: error: 'above' is instruction, where type is needed");
    }

    @Test
    void checksNames() {
        assertRejected("rule plus(x, y) => x", "a.desc:2: error: there is no operation 'plus'");
        assertRejected("rule add.i7(x, y) => x", "a.desc:2: error: there is no type 'i7'");
        assertRejected("rule add(x, y) => z", "a.desc:2: error: 'z' is not defined");
    }
}
