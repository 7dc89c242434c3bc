package dev.lathe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real {@code bin/lathe} in a tree whose build only counts, and whose JVM only prints its arguments. */
class LauncherTest {
    @TempDir
    Path folder;

    private Path root;
    private Path launcher;

    @BeforeEach
    void makeTree() throws IOException {
        root = folder.resolve("a checkout");
        for (String name : List.of(
                "pom.xml",
                "generator/pom.xml",
                "generator/src/main/A.java",
                "lathe/pom.xml",
                "lathe/src/main/B.java",
                "jdk/release")) {
            write(name, "");
        }
        write("jdk/bin/java", "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
        write("bin/build-launcher", """
                #!/bin/sh
                cd "$(dirname "$0")/.." && sleep 0.2 && echo built >>builds
                mkdir -p target/launcher/one && cp jdk/release target/launcher/one && touch target/launcher/one/lathe.jar
                printf 'one\\n%s\\n' "$PWD/jdk" >target/launcher/current
                """);
        launcher = Files.createSymbolicLink(
                folder.resolve("link"), write("bin/lathe", Files.readString(Path.of("../bin/lathe"))));
    }

    private Path write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
        return file;
    }

    private int builds() throws IOException {
        return Files.readAllLines(root.resolve("builds")).size();
    }

    @Test
    void buildsOnceWhenStartedTwiceAtOnce() throws IOException {
        String output = Commands.toolIn(folder, "sh", "-c", "./link 'a b' & ./link ''; wait");
        assertThat(output).contains("[dev.lathe.cli.Main][a b]", "[dev.lathe.cli.Main][]");
        assertThat(builds()).isOne();
    }

    @Test
    void buildsAgainOnlyWhenASourceOrTheJdkHasChanged() throws IOException {
        Commands.tool(launcher);
        Commands.tool(launcher);
        assertThat(builds()).isOne();
        write("jdk/release", "newer");
        Commands.tool(launcher);
        assertThat(builds()).isEqualTo(2);
        Files.setLastModifiedTime(
                root.resolve("lathe/src/main/B.java"),
                FileTime.from(Instant.now().plusSeconds(5)));
        Commands.tool(launcher);
        assertThat(builds()).isEqualTo(3);
    }
}
