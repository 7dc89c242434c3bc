package dev.lathe.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.ChildJvm;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ExamplesTest {
    @TempDir
    Path folder;

    private List<String> run(Class<?> example, Object... arguments) {
        return ChildJvm.run(folder, List.of(), example.getName(), arguments)
                .orFail()
                .output()
                .lines()
                .toList();
    }

    @Test
    void firstFunction() {
        assertThat(run(FirstFunction.class)).containsExactly("25");
    }

    @Test
    void smallLanguage() {
        assertThat(run(SmallLanguage.class)).containsExactly("832040", "111");
    }

    @Test
    void queryFilter() {
        assertThat(run(QueryFilter.class)).containsExactly("20000 rows, the first being 300");
    }

    @Test
    void movingCollector() {
        assertThat(run(MovingCollector.class))
                .singleElement()
                .asString()
                .matches("10230 nodes survived [1-9]\\d* collections");
    }

    @Test
    void inlineCache() {
        assertThat(run(InlineCache.class)).containsExactly("total 12000 after 2 misses");
    }

    @Test
    void theReadmeShowsTheFirstExample() throws IOException {
        String shown = Files.readString(Path.of("../README.md"))
                .split("```java\n", -1)[1]
                .split("```", -1)[0];
        String source = Files.readString(Path.of("../examples/src/main/java/dev/lathe/examples/FirstFunction.java"));
        assertThat(source).containsIgnoringWhitespaces(shown);
    }

    @Test
    void theReadmesFirstCommand() {
        Outcome outcome = ChildJvm.run(
                folder,
                List.of(),
                "dev.lathe.cli.Main",
                "run",
                Path.of("../examples/primes.ll").toAbsolutePath());
        assertThat(outcome.orFail().output()).isEqualTo("There are 78498 primes below 1000000.\n");
    }
}
