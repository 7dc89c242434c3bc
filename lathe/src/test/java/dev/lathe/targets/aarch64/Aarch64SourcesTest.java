package dev.lathe.targets.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds programs that use what only AArch64 has, from clang's IR, and compares what they print with clang's builds. */
class Aarch64SourcesTest {
    private static final TestTarget TARGET = TestTarget.AARCH64;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "neon.c, -march=armv8.2-a+crypto+dotprod",
        "assembly.c, -march=armv8.1-a",
        "atomics.c, -mno-outline-atomics",
        "atomics.c, -moutline-atomics",
        "atomics.c, -march=armv8.1-a",
        "protected.cpp, -mbranch-protection=standard"
    })
    void printsWhatClangsBuildPrints(String name, String flag) {
        Path source = Path.of("src/test/run/aarch64/inputs", name);
        boolean cxx = name.endsWith(".cpp");
        Path ir = folder.resolve("program.ll");
        Commands.tool(TARGET.clang(cxx), "-O2", "-fPIC", flag, "-S", "-emit-llvm", source, "-o", ir);
        String expected = run(TARGET.link(folder.resolve("expected"), cxx, "-Wno-override-module", "-O1", flag, ir));
        assertThat(expected).isNotBlank();
        for (String level : List.of("-O0", "-O2")) {
            Path object = TARGET.compile(
                    folder.resolve("program.o"),
                    level.equals("-O0"),
                    level,
                    "-relocation-model=pic",
                    "-verify-machineinstrs",
                    ir);
            assertThat(run(TARGET.link(folder.resolve("program"), cxx, object)).lines())
                    .as(level)
                    .containsExactlyElementsOf(expected.lines().toList());
        }
    }

    private static String run(Path program) {
        return TARGET.execute(program).orFail().output();
    }
}
