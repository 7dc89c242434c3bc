package dev.lathe.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

final class StatementReaderTest {
    private static List<String> texts(String description) {
        return StatementReader.read("a.desc", description).stream()
                .map(statement -> statement.line() + " " + statement.keyword() + " " + statement.text())
                .toList();
    }

    @Test
    void joinsIndentedLinesAndDropsComments() {
        assertThat(texts("# heading\nrule a # why\n  => \"#b\"\nrule c\n"))
                .containsExactly("2 rule a => \"#b\"", "4 rule c");
    }

    @Test
    void expandsNestedFamilies() {
        String description = """
                for name, tail in (A, _) (B, "x, y") {
                  for bits in 8 16 {
                    inst ${name}${bits}${tail}
                  }
                }
                """;
        assertThat(texts(description)).containsExactly("3 inst A8", "3 inst A16", "3 inst B8x, y", "3 inst B16x, y");
    }

    @Test
    void countsThroughRanges() {
        assertThat(texts("for n in 0..4/2 7..8 {\n  pair ${n} ${n+1}\n}"))
                .containsExactly("2 pair 0 1", "2 pair 2 3", "2 pair 4 5", "2 pair 7 8", "2 pair 8 9");
        assertThatThrownBy(() -> texts("for n in x {\n  pair ${n+1}\n}"))
                .hasMessage("a.desc:2: error: ${n+1} needs a number, not x");
    }

    @Test
    void namesTheLineOfAMistake() {
        assertThatThrownBy(() -> texts("\ninst ${bits}")).hasMessage("a.desc:2: error: no family defines ${bits}");
        assertThatThrownBy(() -> texts("for a in 1 {\n")).hasMessage("a.desc:1: error: this family is never closed");
        assertThatThrownBy(() -> texts("for a, b in (1) {\n}")).hasMessage("a.desc:1: error: (1) must have 2 cells");
    }
}
