package dev.lathe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.cli.Main;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Compares what Lathe prints for each file under {@code src/test/expect} with the end of that file, or with {@code
 * -Dlathe.update=true} rewrites that end. See {@code docs/testing.md}.
 */
@Execution(ExecutionMode.CONCURRENT)
final class ExpectFilesTest {
    private static final String HEADING = "; ==== lathe";

    @TestFactory
    Stream<DynamicTest> expectations() throws IOException {
        return TestFile.under(Path.of("src/test/expect")).stream()
                .map(file -> DynamicTest.dynamicTest(file.name(), () -> check(file)));
    }

    private static void check(TestFile file) throws IOException {
        assertThat(file.all("lathe"))
                .as("the '; lathe:' lines of %s", file.name())
                .isNotEmpty();
        int heading = file.text().indexOf("\n" + HEADING);
        String input = (heading < 0 ? file.text() : file.text().substring(0, heading)).stripTrailing() + "\n";
        StringBuilder actual = new StringBuilder();
        for (String flags : file.all("lathe")) {
            actual.append(('\n' + HEADING + ' ' + flags).stripTrailing()).append('\n');
            for (String line : run(file, flags)) {
                actual.append((";> " + line).stripTrailing()).append('\n');
            }
        }
        assertThat(actual).as("what %s keeps of the output", file.name()).contains("\n;> ");
        if (Boolean.getBoolean("lathe.update")) {
            Files.writeString(file.path(), input + actual, StandardCharsets.ISO_8859_1);
            return;
        }
        assertThat(actual.toString().strip())
                .as("%s (./check --update rewrites it)", file.name())
                .isEqualTo(heading < 0 ? "" : file.text().substring(heading).strip());
    }

    /** The lines of standard error and standard output, and the status unless it is 0. */
    private static List<String> run(TestFile file, String flags) throws IOException {
        boolean namesTarget = flags.contains("-mtriple")
                || flags.contains("-march")
                || file.text().contains("\ntarget triple");
        List<String> target = namesTarget ? List.of() : TestTarget.X86_64.flags();
        Outcome outcome =
                Commands.lathe(target, "-verify-machineinstrs", file.arguments(flags), file.path(), "-o", "-");
        assertThat(outcome.status()).as("%s", outcome).isNotEqualTo(Main.INTERNAL_FAULT);
        String errors = new String(outcome.errors().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        Path folder = file.path().getParent();
        String text = (errors + readableOutput(file, outcome))
                .replace(folder.toAbsolutePath() + "/", "")
                .replace(folder + "/", "");
        List<String> lines = new ArrayList<>(text.lines()
                .filter(line -> outcome.status() != 0 || isShown(file, line))
                .toList());
        if (outcome.status() != 0) {
            lines.add("exit status " + outcome.status());
        }
        return lines;
    }

    private static String readableOutput(TestFile file, Outcome outcome) throws IOException {
        if (file.all("through").isEmpty() || outcome.status() != 0) {
            return new String(outcome.outputBytes(), StandardCharsets.ISO_8859_1);
        }
        try (Scratch scratch = new Scratch()) {
            Files.write(scratch.file("output"), outcome.outputBytes());
            StringBuilder text = new StringBuilder();
            for (String command : file.all("through")) {
                text.append(Commands.toolIn(scratch.folder(), file.arguments(command), "output"));
            }
            return text.toString();
        }
    }

    private static boolean isShown(TestFile file, String line) {
        List<String> kept = file.all("keep");
        return (kept.isEmpty() || matchesAny(kept, line)) && !matchesAny(file.all("drop"), line);
    }

    private static boolean matchesAny(List<String> patterns, String line) {
        return patterns.stream()
                .anyMatch(pattern -> Pattern.compile(pattern).matcher(line).find());
    }
}
