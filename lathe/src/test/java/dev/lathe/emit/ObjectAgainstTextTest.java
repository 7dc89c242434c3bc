package dev.lathe.emit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.object.ObjectDump;
import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The object that Lathe writes says what the one does that an assembler makes of Lathe's text. */
class ObjectAgainstTextTest {
    private static final Path PROGRAMS = Path.of("src/test/run/emit");

    @TempDir
    Path folder;

    /** With a section for each function, llvm-mc cannot shorten the jumps between them either. */
    @ParameterizedTest
    @ValueSource(strings = {"exceptions.ll", "linkage.ll", "tables.ll", "odd_names.ll"})
    void llvmMakesTheSameObject(String name) {
        List<Object> flags = List.of("-function-sections", "-relocation-model=pic", PROGRAMS.resolve(name));
        Path ours = TestTarget.X86_64.compile(folder.resolve("ours.o"), false, flags);
        Path theirs = TestTarget.X86_64.compile(folder.resolve("theirs.o"), true, flags);
        ObjectDump.assertSame(ours, theirs);
    }

    @ParameterizedTest
    @ValueSource(strings = {"exceptions.ll", "linkage.ll", "tables.ll"})
    void gnuAssemblerTakesTheText(String name) {
        Path text = folder.resolve("text.s");
        Path object = folder.resolve("text.o");
        Commands.lathe(TestTarget.X86_64.flags(), "-relocation-model=pic", PROGRAMS.resolve(name), "-o", text)
                .orFail();
        Commands.tool("x86_64-linux-gnu-as", "--fatal-warnings", text, "-o", object);
        assertThat(Commands.tool("llvm-nm-22", object)).contains(" T main");
    }
}
