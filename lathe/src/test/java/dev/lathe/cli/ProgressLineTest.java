package dev.lathe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The input comes through a pipe that stays open for a while, which makes a compilation as long as need be. */
class ProgressLineTest {
    private static final String ERASE_LINE = "\r\033[K";

    @TempDir
    Path folder;

    /** What a terminal gets from a command that ends in {@code redirection}. Its input ends once {@code wait} has. */
    private String shownOnTerminal(String wait, String redirection) throws IOException {
        Files.writeString(folder.resolve("command"), """
                { echo 'define void @f() { ret void }'; %s; } |
                  TERM=xterm '%s/bin/java' -XX:TieredStopAtLevel=1 -cp '%s' dev.lathe.cli.Main -o f.s %s
                """.formatted(
                        wait, System.getProperty("java.home"), System.getProperty("java.class.path"), redirection));
        String shown =
                Commands.toolIn(folder, "script", "--quiet", "--flush", "--return", "-c", "sh command", "screen");
        assertThat(folder.resolve("f.s")).exists();
        return shown;
    }

    @Test
    void aTerminalShowsALineThatIsErasedAtTheEnd() throws IOException {
        String shown = shownOnTerminal("until grep -q starting screen; do sleep 0.1; done", "");
        assertThat(shown)
                .startsWith(ERASE_LINE + "lathe: <stdin>: starting")
                .endsWith(ERASE_LINE)
                .doesNotContain("\n");
    }

    @Test
    void aFileGetsNothingThoughTheOutputIsATerminal() throws IOException {
        assertThat(shownOnTerminal("sleep 4", "2>errors")).isEmpty();
        assertThat(folder.resolve("errors")).isEmptyFile();
    }
}
