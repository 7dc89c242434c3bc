package dev.lathe.ir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two readers and the printer agree with one another, and with LLVM's tools. */
@Execution(ExecutionMode.CONCURRENT)
final class RoundTripTest {
    private static final Path EVERY_CONSTRUCT = Modules.SAMPLES.resolve("every-construct.ll");

    @Test
    void printingIsStable() throws IOException {
        String printed = Modules.reprint(EVERY_CONSTRUCT);
        assertThat(Modules.reprint(printed)).isEqualTo(printed);
    }

    @Test
    void bitcodeGivesWhatItsTextGives(@TempDir Path folder) throws IOException {
        Path bitcode = Modules.assemble(Files.readString(EVERY_CONSTRUCT), folder);
        assertThat(Modules.reprint(bitcode)).isEqualTo(Modules.reprint(disassemble(bitcode)));
    }

    /** LLVM parses the original on one side and Lathe's print on the other, so a literal that Lathe misread would show. */
    @Test
    void llvmReadsThePrintAsItReadsTheOriginal(@TempDir Path folder) throws IOException {
        String original = Modules.reprint(Modules.assemble(Files.readString(EVERY_CONSTRUCT), folder));
        assertThat(Modules.reprint(Modules.assemble(Modules.reprint(EVERY_CONSTRUCT), folder)))
                .isEqualTo(original);
    }

    @Test
    void debugInformationSurvivesPrinting(@TempDir Path folder) throws IOException {
        String printed = Modules.reprint(compile(22, folder.resolve("debug.ll"), "-S", "-O1", "-g"));
        assertThat(disassemble(Modules.assemble(printed, folder)))
                .contains("!DISubprogram(name: \"interpret\"", "#dbg_value(");
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 16, 19, 22})
    void bothFormsOfEachVersionGiveOneModule(int version, @TempDir Path folder) throws IOException {
        for (String level : List.of("-O0", "-O2")) {
            String text = Modules.reprint(compile(version, folder.resolve("a.ll"), "-S", level));
            assertThat(Modules.reprint(compile(version, folder.resolve("a.bc"), "-c", level)))
                    .isEqualTo(text);
        }
        String debugText = Modules.reprint(compile(version, folder.resolve("g.ll"), "-S", "-O2", "-g"));
        String debugBitcode = Modules.reprint(compile(version, folder.resolve("g.bc"), "-c", "-O2", "-g"));
        assertThat(withoutMetadata(debugBitcode)).isEqualTo(withoutMetadata(debugText));
    }

    @Test
    void typedPointersBecomeOpaque(@TempDir Path folder) throws IOException {
        String text =
                Modules.reprint(compile(15, folder.resolve("a.ll"), "-S", "-O1", "-Xclang", "-no-opaque-pointers"));
        String bitcode =
                Modules.reprint(compile(15, folder.resolve("a.bc"), "-c", "-O1", "-Xclang", "-no-opaque-pointers"));
        assertThat(bitcode).isEqualTo(text).doesNotContain("i8*");
    }

    @Test
    void aTypedPointerMayLeadBackToItsHolder() {
        String types = "%root = type { %slice, %node } %slice = type { [0 x %node]* } %node = type { %slice }";
        assertThat(Modules.reprint(types + " @g = global %root zeroinitializer"))
                .contains("%slice = type { ptr }", "%node = type { %slice }");
    }

    @Test
    void anIntrinsicNeedsNoDeclaration() {
        assertThat(Modules.reprint("define i8 @f() { %r = call i8 @llvm.ctpop(i8 7) ret i8 %r }"))
                .contains("%v0 = call i8 @llvm.ctpop(i8 7)");
    }

    @Test
    void aStringIsNotTheBareAttributeOfItsName() {
        assertThat(Modules.reprint("declare void @f(ptr \"byval\" \"kept\") \"nounwind\" \"align\"=\"x\""))
                .contains("declare void @f(ptr \"kept\")\n");
    }

    private static Path compile(int version, Path output, String... flags) {
        Path source = Modules.SAMPLES.resolve("versions.cpp");
        Commands.tool(TestTarget.X86_64.clang(version, true), "-w", "-emit-llvm", List.of(flags), source, "-o", output);
        return output;
    }

    private static String disassemble(Path bitcode) {
        return Commands.tool("llvm-dis-22", bitcode, "-o", "-");
    }

    private static String withoutMetadata(String text) {
        return text.replaceAll("(?m)^!.*\n|,? ![\\w.]+ !\\d+|, !\\d+", "");
    }
}
