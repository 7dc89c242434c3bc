package dev.lathe.targets.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program that calls some 680 intrinsics of {@code immintrin.h} prints what llc's build of it prints. */
final class IntrinsicsTest {
    private static final TestTarget TARGET = TestTarget.X86_64;

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void agreeWithLlc(String level, @TempDir Path folder) throws IOException {
        List<String> flags = Commands.split(Files.readString(Path.of("/proc/cpuinfo")));
        assumeTrue(flags.containsAll(List.of("avx2", "fma", "bmi2", "aes")), "this processor lacks the instructions");
        Path ir = folder.resolve("a.ll");
        Commands.tool(
                TARGET.clang(false),
                level,
                "-march=x86-64-v3",
                "-maes",
                "-mpclmul",
                "-S",
                "-emit-llvm",
                Path.of("src/test/c/x86-intrinsics.c").toAbsolutePath(),
                "-o",
                ir);
        Path theirs = folder.resolve("theirs.o");
        Commands.tool("llc-22", "-O0", "-relocation-model=pic", "-filetype=obj", ir, "-o", theirs);
        Path ours = TARGET.compile(
                folder.resolve("ours.o"), false, level, "-relocation-model=pic", "-verify-machineinstrs", ir);
        assertThat(linesPrintedBy(ours)).hasSizeGreaterThan(600).containsExactlyElementsOf(linesPrintedBy(theirs));
    }

    private static List<String> linesPrintedBy(Path object) {
        return TARGET.execute(TARGET.link(Path.of(object + ".out"), false, object))
                .orFail()
                .output()
                .lines()
                .toList();
    }
}
