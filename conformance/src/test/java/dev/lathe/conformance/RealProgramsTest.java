package dev.lathe.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Lathe's build of a real program prints what llc's prints. */
@Execution(ExecutionMode.CONCURRENT)
final class RealProgramsTest {
    private static final List<String> VERIFIED = List.of("-verify-machineinstrs", "-relocation-model=pic");

    @TestFactory
    List<DynamicTest> aFewSmallPrograms() {
        List<DynamicTest> tests = new ArrayList<>();
        for (TestTarget target : TestTarget.chosen()) {
            tests.add(test("lz4", target, IrKind.HARDENED, "-O2", target.isEmulated()));
            if (!target.isEmulated()) {
                tests.add(test("lua", target, IrKind.O2, "-O2", true));
                tests.add(test("lua", target, IrKind.O0, "-O0", false));
                tests.add(test("xxhash", target, IrKind.RAW, "-O2", false));
                tests.add(test("json", target, IrKind.O2, "-O2", false));
            }
        }
        return tests;
    }

    @Tag("slow")
    @TestFactory
    List<DynamicTest> everyProgramFromEveryKindOfIr() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (RealProgram program : RealProgram.all()) {
            for (TestTarget target : TestTarget.chosen()) {
                for (IrKind kind : IrKind.values()) {
                    if (program.has(target, kind)) {
                        tests.add(test(program.name(), target, kind, "-O0", false));
                        tests.add(test(program.name(), target, kind, "-O2", false));
                        tests.add(test(program.name(), target, kind, "-O2", true));
                    }
                }
            }
        }
        return tests;
    }

    private static DynamicTest test(String name, TestTarget target, IrKind kind, String level, boolean viaAssembly) {
        String title = String.join(" ", name, target.label(), kind.name(), level, viaAssembly ? "via assembly" : "");
        return DynamicTest.dynamicTest(title, () -> {
            RealProgram program = new RealProgram(name);
            try (Scratch scratch = new Scratch()) {
                Path object = target.compile(
                        scratch.file("program.o"), viaAssembly, VERIFIED, level, program.ir(target, kind));
                assertThat(program.linkAndRun(target, scratch.file("program"), object))
                        .as(title)
                        .isEqualTo(program.expectedOutput(target, kind));
            }
        });
    }

    @Test
    void sqliteRunsAsStaticCode(@TempDir Path folder) throws IOException {
        RealProgram sqlite = new RealProgram("sqlite");
        TestTarget target = TestTarget.X86_64;
        Path object = target.compile(
                folder.resolve("sqlite.o"), false, "-O2", "-relocation-model=static", sqlite.ir(target, IrKind.O0));
        assertThat(Commands.tool("llvm-readelf-22", "-r", object)).contains("R_X86_64_32");
        assertThat(sqlite.linkAndRun(target, folder.resolve("sqlite"), object, "-static", "-no-pie"))
                .isEqualTo(sqlite.expectedOutput(target, IrKind.O0));
    }

    @Test
    void theOutputDoesNotDependOnTheNumberOfThreads() {
        Path ir = new RealProgram("lua").ir(TestTarget.X86_64, IrKind.O2);
        byte[] alone = Commands.lathe("-threads=1", "-filetype=obj", ir, "-o", "-")
                .orFail()
                .outputBytes();
        byte[] together = Commands.lathe("-threads=7", "-filetype=obj", ir, "-o", "-")
                .orFail()
                .outputBytes();
        assertThat(Arrays.mismatch(alone, together))
                .as("the first byte that differs")
                .isEqualTo(-1);
    }
}
