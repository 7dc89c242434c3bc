package dev.lathe.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Mistakes in a list of operations. The operation-by-type test runs what right ones allow. */
final class LegalityCompilerTest {
    private static String compile(String text) {
        List<Statement> statements = StatementReader.read("a.desc", text);
        return RuleCompiler.compile(statements, _ -> null, Path.of("../lathe/src/main/java"))
                .getFirst()
                .source();
    }

    private static void assertRejected(String entry, String reason) {
        assertThatThrownBy(() -> compile("operations Toy for Features\n" + entry))
                .hasMessage("a.desc:2: error: " + reason);
    }

    @Test
    void tellsTheOperationAndFromTheKeyword() {
        String java = compile("""
                helper wide: boolean = "features.wide()"
                operations Toy for Features
                types WORDS = i32 i64
                legal and or between WORDS and v2i8 if wide
                """);
        assertThat(java)
                .contains("if (features.wide()) table.legal(Operation.AND, Operation.OR)"
                        + ".between(WORDS, List.of(MachineType.I8.withLanes(2)));");
    }

    @Test
    void checksNames() {
        assertRejected("legal plus at i32", "there is no operation 'plus'");
        assertRejected("legal add at WORDS", "there is no type 'WORDS'");
        assertRejected("legal add at i32 if fast", "'fast' is no boolean helper without parameters");
        assertRejected("legal zext between i64", "expected 'and'");
    }
}
