package dev.lathe.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lua runs from the text and the bitcode of each version of clang, with its files joined by {@code -link}. */
@Execution(ExecutionMode.CONCURRENT)
final class InputFormsTest {
    private static final TestTarget TARGET = TestTarget.X86_64;
    private static final List<String> FLAGS = List.of("-link", "-relocation-model=pic");

    private final RealProgram lua = new RealProgram("lua");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {15, 16, 19, 22})
    void bothFormsGiveTheSameWorkingCode(int version) throws IOException {
        Path fromText =
                TARGET.compile(folder.resolve("text.o"), false, FLAGS, lua.textFiles(TARGET, IrKind.O2, version));
        Path fromBitcode =
                TARGET.compile(folder.resolve("bitcode.o"), false, FLAGS, lua.bitcodeFiles(TARGET, IrKind.O2, version));
        assertThat(Files.mismatch(fromText, fromBitcode))
                .as("the first byte that differs")
                .isEqualTo(-1);
        assertRuns(fromBitcode);
    }

    @Test
    void formsAndVersionsMix() throws IOException {
        List<List<Path>> builds = List.of(
                lua.bitcodeFiles(TARGET, IrKind.O2, 15),
                lua.textFiles(TARGET, IrKind.O2, 22),
                lua.textFiles(TARGET, IrKind.O2, 16),
                lua.bitcodeFiles(TARGET, IrKind.O2, 19));
        List<Path> mixed = IntStream.range(0, builds.getFirst().size())
                .mapToObj(index -> builds.get(index % builds.size()).get(index))
                .toList();
        assertRuns(TARGET.compile(folder.resolve("mixed.o"), false, FLAGS, "-verify-machineinstrs", mixed));
    }

    private void assertRuns(Path object) throws IOException {
        assertThat(lua.linkAndRun(TARGET, folder.resolve("lua"), object))
                .isEqualTo(lua.expectedOutput(TARGET, IrKind.O2));
    }
}
