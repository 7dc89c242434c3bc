package dev.lathe.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.ChildJvm;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code lathe run} prints what llc's linked build of a real program prints. */
final class RunCommandTest {
    @TempDir
    Path folder;

    @Test
    void aProgramInCxx() throws IOException {
        assertRuns(new RealProgram("json"));
    }

    @Tag("slow")
    @Test
    void everyProgram() throws IOException {
        for (RealProgram program : RealProgram.all()) {
            assertRuns(program);
        }
    }

    private void assertRuns(RealProgram program) throws IOException {
        Path ir = program.ir(TestTarget.X86_64, IrKind.O2);
        assertThat(ChildJvm.run(folder, List.of(), "dev.lathe.cli.Main", "run", ir, "1")
                        .orFail()
                        .output())
                .as(program.name())
                .isEqualTo(program.expectedOutput(TestTarget.X86_64, IrKind.O2));
    }
}
