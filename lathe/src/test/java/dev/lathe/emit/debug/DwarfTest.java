package dev.lathe.emit.debug;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Judges the DWARF in objects by LLVM's tools. */
@Execution(ExecutionMode.CONCURRENT)
final class DwarfTest {
    private static final Path CLASSES = Path.of("src/test/resources/ir/versions.cpp");
    private static final Path TANGLED = Path.of("src/test/resources/debug/tangled.ll");
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final TestTarget HOST = TestTarget.X86_64;

    static Stream<Arguments> builds() {
        List<Arguments> builds = new ArrayList<>();
        for (TestTarget target : TestTarget.chosen()) {
            builds.add(Arguments.of(target, Debugged.SOURCE, Debugged.Kind.O2, 5));
            builds.add(Arguments.of(target, Debugged.SOURCE, Debugged.Kind.RAW, 4));
        }
        for (Debugged.Kind kind : Debugged.Kind.values()) {
            builds.add(Arguments.of(HOST, CLASSES, kind, 5));
        }
        return builds.stream();
    }

    @ParameterizedTest
    @MethodSource("builds")
    void isValidChangesNoCodeAndIsTheSameInAssembly(
            TestTarget target, Path source, Debugged.Kind kind, int version, @TempDir Path folder) {
        Path ir = kind.ir(target, source, folder.resolve("a.ll"));
        List<String> flags = List.of(kind.level, "-dwarf-version=" + version, "-verify-machineinstrs");
        Path object = target.compile(folder.resolve("a.o"), false, flags, ir);
        assertThat(Commands.tool("llvm-dwarfdump-22", "--verify", object))
                .contains("No errors")
                .doesNotContain("warning");
        assertThat(dump(object)).contains("version = 0x000" + version, "DW_TAG_formal_parameter", "prologue_end");

        Path stripped = folder.resolve("stripped.ll");
        Commands.tool("opt-22", "-strip-debug", "-S", ir, "-o", stripped);
        assertThat(code(object)).isEqualTo(code(target.compile(folder.resolve("stripped.o"), false, flags, stripped)));

        Path assembled = target.compile(folder.resolve("assembled.o"), true, flags, ir);
        assertThat(withoutAddresses(dump(assembled))).isEqualTo(withoutAddresses(dump(object)));
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 19, 22})
    void textAndBitcodeOfEachVersionGiveOneObject(int clang, @TempDir Path folder) {
        for (Path source : List.of(Debugged.SOURCE, CLASSES)) {
            Path text = Debugged.Kind.O2.ir(HOST, clang, source, folder.resolve("a.ll"));
            Path bitcode = Debugged.Kind.O2.ir(HOST, clang, source, folder.resolve("a.bc"));
            String expected = dump(HOST.compile(folder.resolve("text.o"), false, text));
            assertThat(expected).contains("DW_OP_reg");
            assertThat(dump(HOST.compile(folder.resolve("bitcode.o"), false, bitcode)))
                    .isEqualTo(expected);
        }
    }

    @Test
    void aUnitThatAsksForLinesGetsNoVariables(@TempDir Path folder) {
        Path ir = folder.resolve("a.ll");
        Commands.tool(HOST.clang(false), "-O2", "-gline-tables-only", "-S", "-emit-llvm", Debugged.SOURCE, "-o", ir);
        assertThat(dump(HOST.compile(folder.resolve("a.o"), false, ir)))
                .contains("DW_TAG_inlined_subroutine", "\"twice\"", "prologue_end")
                .doesNotContain("DW_AT_location", "DW_TAG_call_site");
    }

    @Test
    void anEmptyRangeAtTheStartDoesNotEndAList(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("a.c"), """
                int f(int a, int b) { int x = a; __asm__ volatile(""); x = b; __asm__ volatile("nop"); return x; }
                """);
        Path ir = Debugged.Kind.O2.ir(HOST, source, folder.resolve("a.ll"));
        assertThat(dump(HOST.compile(folder.resolve("a.o"), false, "-dwarf-version=4", ir)))
                .containsPattern("\\(\"x\"\\)(\\s+DW_AT.*)+\\s+.*DW_OP_reg4");
    }

    @Test
    void linkedModulesKeepTheirUnits(@TempDir Path folder) {
        Path first = Debugged.Kind.RAW.ir(HOST, Debugged.SOURCE, folder.resolve("a.bc"));
        Path second = Debugged.Kind.RAW.ir(HOST, Path.of("src/test/resources/debug/caller.c"), folder.resolve("b.ll"));
        Path object = HOST.compile(folder.resolve("a.o"), false, "-link", first, second);
        assertThat(Commands.tool("llvm-dwarfdump-22", "--verify", object)).contains("No errors");
        assertThat(dump(object))
                .containsPattern("(?s)DW_TAG_compile_unit.*tour.c.*DW_TAG_compile_unit.*caller.c")
                .containsPattern("DW_TAG_inlined_subroutine\\s+DW_AT_abstract_origin\\s+\\(0x\\w+ \"main\"");
    }

    @Test
    void ptxasMakesALineTableAndKeepsTheFrameBases(@TempDir Path folder) throws IOException {
        Path ptx = folder.resolve("a.ptx");
        Path cubin = folder.resolve("a.cubin");
        Commands.lathe("-mcpu=sm_80", kernels("nvptx64-nvidia-cuda", folder), "-o", ptx)
                .orFail();
        assertThat(Files.readString(ptx)).containsPattern("\\.loc \\d+ 10 \\d+\n\tst.global");
        assumeTrue(Commands.run(folder, LIMIT, "sh", "-c", "command -v ptxas").status() == 0, "ptxas is not installed");
        Commands.tool("ptxas", "-g", "-arch=sm_80", ptx, "-o", cubin);
        assertThat(Commands.run(folder, LIMIT, "llvm-dwarfdump-22", "-a", cubin).output())
                .contains("kernels.cl", "\"pick\"", "\"fill\"", "DW_AT_frame_base")
                .containsPattern("0x\\w+ +10 ");
    }

    @Test
    void amdgpuHasLinesAndFrameBases(@TempDir Path folder) {
        Path object = folder.resolve("a.o");
        Commands.lathe("-mcpu=gfx942", "-filetype=obj", kernels("amdgcn-amd-amdhsa", folder), "-o", object)
                .orFail();
        Path linked = folder.resolve("a.co");
        Commands.tool("ld.lld-22", "-shared", object, "-o", linked);
        assertThat(Commands.tool("llvm-dwarfdump-22", "--verify", linked)).contains("No errors");
        assertThat(Commands.tool("llvm-objdump-22", "-d", "-l", linked))
                .containsPattern("kernels.cl:10\n(\t.*\n)*?\tglobal_store");
        assertThat(dump(linked))
                .containsPattern("DW_AT_frame_base\t\\(DW_OP_bregx (SGPR32|0x40) ?\\+0\\)")
                .contains("DW_AT_frame_base\t(DW_OP_lit0)");
    }

    private static Path kernels(String triple, Path folder) {
        Path ir = folder.resolve("kernels.ll");
        String flags = "-O2 -g -S -emit-llvm -nogpulib src/test/resources/debug/kernels.cl";
        String processor = triple.startsWith("amdgcn") ? "-mcpu=gfx942" : "-march=sm_80";
        Commands.tool("clang-22", "--target=" + triple, processor, Commands.split(flags), "-o", ir);
        return ir;
    }

    @Test
    void nodesInCyclesOrOfTheWrongKindDoNoHarm(@TempDir Path folder) {
        assertThat(dump(HOST.compile(folder.resolve("a.o"), false, "-verify-machineinstrs", TANGLED)))
                .contains("\"tangled\"", "\"sane\"", "DW_OP_reg5");
    }

    /** All but the line with the name of the file. */
    private static String dump(Path object) {
        String all = Commands.tool("llvm-dwarfdump-22", "--debug-info", "--debug-line", object);
        return all.substring(all.indexOf('\n'));
    }

    /** An assembler pads to other lengths, and may choose other encodings for jumps between functions. */
    private static String withoutAddresses(String dump) {
        return dump.replaceAll("0x\\p{XDigit}{8,}", "");
    }

    private static String code(Path object) {
        String all = Commands.tool("llvm-objdump-22", "-d", "-r", object);
        return all.substring(all.indexOf("Disassembly"));
    }
}
