package dev.lathe.targets;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No package below the targets names one, in a class, an identifier or a string. Comments may give examples. */
class SharedCodeTest {
    private static final Path SOURCES = Path.of("src/main/java/dev/lathe");

    /** Those that read IR must know its words, and those above the targets choose among them. */
    private static final Set<String> EXEMPT = Set.of("ir", "targets", "pipeline", "cli");

    private static final Pattern COMMENT = Pattern.compile("(?s)/\\*.*?\\*/|//[^\n]*|(?m:^\\s*#[^\n]*)");

    /** IR's own names for a type and for the conventions of kernels. */
    private static final Pattern WORDS_OF_IR = Pattern.compile("(?i)x86_fp80|\"(amdgpu|ptx)_kernel\"");

    /** "Arm" alone is also a branch of a choice. */
    private static final Pattern TARGET_NAME =
            Pattern.compile("(?i:x86|amd64|riscv|aarch64|arm64|armv\\d|aeabi|ptx|nvvm|amdg)|\\bArm[A-Z]|\\bARM\\b");

    @Test
    void sharedPackagesNameNoTarget() throws IOException {
        List<String> mentions = new ArrayList<>();
        List<Path> shared = sharedSources();
        for (Path file : shared) {
            String code = COMMENT.matcher(Files.readString(file)).replaceAll("");
            TARGET_NAME
                    .matcher(WORDS_OF_IR.matcher(code).replaceAll(""))
                    .results()
                    .forEach(name -> mentions.add(SOURCES.relativize(file) + ": " + name.group()));
        }
        assertThat(shared).contains(SOURCES.resolve("regalloc/RegisterAllocator.java"));
        assertThat(mentions).isEmpty();
    }

    /** A new target must come with its name, or the search above would miss it. */
    @Test
    void theSearchKnowsEveryTarget() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES.resolve("targets"))) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> name.endsWith("Target.java")))
                    .isNotEmpty()
                    .allMatch(name -> TARGET_NAME.matcher(name).find());
        }
    }

    private static List<Path> sharedSources() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES)) {
            return files.filter(Files::isRegularFile)
                    .filter(file ->
                            !EXEMPT.contains(SOURCES.relativize(file).getName(0).toString()))
                    .toList();
        }
    }
}
