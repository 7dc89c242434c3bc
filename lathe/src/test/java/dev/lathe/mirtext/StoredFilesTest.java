package dev.lathe.mirtext;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Files that a released Lathe wrote must open whole. They are never edited or written again. */
class StoredFilesTest {
    @TestFactory
    List<DynamicTest> version1ReadsBackAsItWasWritten() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/stored/mir-1"))) {
            List<DynamicTest> tests = files.sorted()
                    .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> check(file)))
                    .toList();
            assertThat(tests).isNotEmpty();
            return tests;
        }
    }

    private static void check(Path file) throws IOException {
        Outcome outcome = Commands.lathe(file, "-run-pass=none", "-o", "-").orFail();
        assertThat(outcome.output()).isEqualTo(Files.readString(file));
    }
}
