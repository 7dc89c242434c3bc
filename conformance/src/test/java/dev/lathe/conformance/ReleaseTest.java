package dev.lathe.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses a clone of the last commit, and the release that is built from it, as a newcomer would. */
@Tag("slow")
class ReleaseTest {
    private static final String PRIMES = "There are 78498 primes below 1000000.\n";
    private static final String FIRST_FUNCTION = "examples/src/main/java/dev/lathe/examples/FirstFunction.java";
    private static final String JDK = System.getProperty("java.home");
    private static final Duration LIMIT = Duration.ofMinutes(20);

    @TempDir
    static Path folder;

    private static Path clone;
    private static Path release;
    private static String version;

    @BeforeAll
    static void buildTheRelease() throws IOException {
        clone = cloneInto("a clone");
        shell(clone, "release/build --install");
        release = clone.resolve("target/release");
        version = shell(release, "ls *.zip").strip().replaceAll("^lathe-|\\.zip$", "");
    }

    private static Path cloneInto(String name) throws IOException {
        Commands.toolIn(
                folder, "git", "clone", "--quiet", Path.of("..").toRealPath().toUri(), name);
        return folder.resolve(name);
    }

    /** Gives what a script prints. {@code $2} is the test's folder, and the user's own cache is left alone. */
    private static String shell(Path where, String script) {
        String opening = "export JAVA_HOME=\"$1\" XDG_CACHE_HOME=\"$2/cache\"; ";
        return Commands.run(where, LIMIT, "bash", "-ec", opening + script, "script", JDK, folder)
                .orFail()
                .output();
    }

    /** The commands that the README opens with, but for the one that would run this test. */
    private static void runTheReadme(Path root) throws IOException {
        String readme = Files.readString(root.resolve("README.md"));
        String compile = "lathe -relocation-model=pic -filetype=obj program.ll";
        assertThat(readme).contains("bin/lathe run examples/primes.ll", compile);
        assertThat(shell(root, "bin/lathe run examples/primes.ll")).isEqualTo(PRIMES);

        Path elsewhere = Files.createTempDirectory(folder, "elsewhere");
        Files.createSymbolicLink(elsewhere.resolve("lathe"), root.resolve("bin/lathe"));
        Files.copy(root.resolve("examples/primes.ll"), elsewhere.resolve("program.ll"));
        assertThat(shell(elsewhere, "./" + compile + "; clang-22 program.o -o program; ./program"))
                .isEqualTo(PRIMES);
        assertThat(shell(elsewhere, "./lathe --version")).startsWith("Lathe " + version + "\n");
        // The script spells a name that is not ASCII, since this JVM's own locale may be unable to.
        String accented = "name=$'caf\\xc3\\xa9.ll'; cp program.ll $name; LC_ALL=C ./lathe run $name";
        assertThat(shell(elsewhere, accented)).isEqualTo(PRIMES);
    }

    @Test
    void theCloneRunsTheReadme() throws IOException {
        runTheReadme(clone);
    }

    @Test
    void theArchiveRunsTheReadmeWithoutWritingToItself() throws IOException {
        Path place = Files.createDirectory(folder.resolve("read only"));
        Commands.toolIn(place, "tar", "-xzf", release.resolve("lathe-" + version + ".tar.gz"));
        Path root = place.resolve("lathe-" + version);
        // Permissions do not stop root, so the files are compared too.
        String listing = "find . -printf '%p %s %T@\\n' | sort";
        String before = shell(root, "chmod -R a-w .; " + listing);
        try {
            assertThat(shell(root, "XDG_CACHE_HOME=/dev/null bin/lathe run examples/primes.ll 2>&1"))
                    .isEqualTo(PRIMES);
            runTheReadme(root);
            String java = "\"$JAVA_HOME/bin/java\" --enable-native-access=ALL-UNNAMED -cp lib/lathe.jar ";
            assertThat(shell(root, java + FIRST_FUNCTION)).isEqualTo("25\n");
            assertThat(shell(root, "\"$JAVA_HOME/bin/java\" -p lib/lathe.jar -m dev.lathe --version"))
                    .startsWith("Lathe " + version + "\n");
            assertThat(shell(root, "LATHE_JAVA_FLAGS=-Xlog:class+load bin/lathe --version"))
                    .contains("dev.lathe.cli.Main source: shared objects file");
            assertThat(shell(root, listing)).isEqualTo(before);
        } finally {
            shell(root, "chmod -R u+w .");
        }
    }

    @Test
    void theArtifactsHoldWhatTheyPromise() throws IOException {
        String root = "lathe-" + version + "/";
        assertThat(entriesOf(".zip")).contains(root + "bin/lathe.cmd", root + "bin/jvm-flags", root + "lib/lathe.jar");
        assertThat(entriesOf("-sources.jar")).contains("module-info.java", "dev/lathe/jit/Jit.java");
        assertThat(entriesOf("-javadoc.jar"))
                .contains("dev.lathe/dev/lathe/jit/Jit.html")
                .noneMatch(name -> name.contains("regalloc"));
    }

    private static List<String> entriesOf(String suffix) throws IOException {
        try (ZipFile zip =
                new ZipFile(release.resolve("lathe-" + version + suffix).toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    @Test
    void anotherBuildGivesTheSameBytes() throws IOException {
        Path other = cloneInto("another");
        shell(other, "chmod -R go= .; umask 077; TZ=Asia/Tokyo release/build");
        assertThat(other.resolve("target/release/SHA256SUMS")).hasSameTextualContentAs(release.resolve("SHA256SUMS"));
    }

    @Test
    void aNewProjectUsesTheInstalledJar() throws IOException {
        Path project = Files.createDirectory(folder.resolve("project"));
        Path sources = Files.createDirectories(project.resolve("src/main/java/first"));
        String example = Files.readString(clone.resolve(FIRST_FUNCTION));
        Files.writeString(sources.resolve("FirstFunction.java"), example.replace("dev.lathe.examples", "first"));
        Files.writeString(project.resolve("pom.xml"), projectModel());
        String build = "rm -rf target; mvn --batch-mode --quiet compile"
                + " org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies >&2; ";
        String run = build + "\"$JAVA_HOME/bin/java\" --illegal-native-access=deny ";
        String path = " target/classes:target/dependency/lathe-" + version + ".jar ";

        assertThat(shell(project, run + "--enable-native-access=ALL-UNNAMED -cp" + path + "first.FirstFunction"))
                .isEqualTo("25\n");
        assertThat(shell(project, "ls target/dependency")).isEqualTo("lathe-" + version + ".jar\n");

        Files.writeString(sources.resolveSibling("module-info.java"), "module first { requires dev.lathe; }");
        assertThat(shell(project, run + "--enable-native-access=dev.lathe -p" + path + "-m first/first.FirstFunction"))
                .isEqualTo("25\n");
    }

    /** It depends on Lathe in the words of the manual. */
    private static String projectModel() throws IOException {
        String manual = Files.readString(clone.resolve("docs/library.md"));
        return """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>example</groupId>
                  <artifactId>first</artifactId>
                  <version>1</version>
                  <properties><maven.compiler.release>25</maven.compiler.release></properties>
                  <dependencies>%s</dependencies>
                  <build><plugins><plugin>
                    <artifactId>maven-compiler-plugin</artifactId>
                    <version>3.16.0</version>
                  </plugin></plugins></build>
                </project>
                """.formatted(manual.split("```xml\n", -1)[1].split("```", -1)[0]);
    }
}
