package dev.lathe.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each faulty module gets its own diagnostic, at the place that {@code ‸} marks. */
final class BadInputTest {
    private static final String MARK = "‸";
    private static final String HEADER = "define i32 @f(i32 %a, i1 %c, ptr %p, float %x, <2 x i8> %v) {\n";

    @TestFactory
    Stream<DynamicTest> invalidModules() throws IOException {
        return cases("invalid-modules.txt", "", "", InvalidInputException.class);
    }

    @TestFactory
    Stream<DynamicTest> invalidBodies() throws IOException {
        return cases("invalid-bodies.txt", HEADER, "\nret i32 0\n}\ndeclare void @g(i32)", InvalidInputException.class);
    }

    @TestFactory
    Stream<DynamicTest> unsupportedModules() throws IOException {
        return cases("unsupported-modules.txt", "", "", UnsupportedInputException.class);
    }

    /** A line of the file is the text, {@code =>}, and a part of the reason. */
    private static Stream<DynamicTest> cases(
            String file, String before, String after, Class<? extends CompileException> kind) throws IOException {
        return Files.readAllLines(Modules.SAMPLES.resolve(file)).stream()
                .map(line -> line.split(" +=> ", -1))
                .map(parts ->
                        DynamicTest.dynamicTest(parts[0], () -> check(before + parts[0] + after, parts[1], kind)));
    }

    private static void check(String marked, String reason, Class<? extends CompileException> kind) {
        String before = marked.substring(0, marked.indexOf(MARK));
        String place = (before.chars().filter(character -> character == '\n').count() + 1) + ":"
                + (before.length() - before.lastIndexOf('\n'));
        assertThatThrownBy(() -> Modules.reprint(marked.replace(MARK, "")), "%s", marked)
                .isInstanceOf(kind)
                .hasMessageStartingWith("test.ll:" + place + ": error: ")
                .satisfies(failure ->
                        assertThat(((CompileException) failure).reason()).contains(reason));
    }

    @Test
    void deepNestingIsRefusedBeforeTheStackEnds() {
        int depth = 100_000;
        String chain = IntStream.range(0, depth)
                .mapToObj(index -> "%t" + (index + 1) + " = type { %t" + index + " }\n")
                .collect(Collectors.joining());
        for (String text : List.of(
                "@g = external global " + "[1 x ".repeat(depth) + "i8" + "]".repeat(depth),
                "@g = global i8 " + "add (i8 ".repeat(depth) + "0" + ", i8 1)".repeat(depth),
                "!n = !{" + "!{".repeat(depth) + "}".repeat(depth) + "}",
                "%t0 = type {}\n" + chain,
                "%t0 = type {}\n%first = type { %t" + depth + " }\n" + chain)) {
            assertThatThrownBy(() -> Modules.reprint(text))
                    .isInstanceOf(UnsupportedInputException.class)
                    .hasMessageContaining("nesting");
        }
    }

    @Test
    void everyTruncationOfBitcodeIsADiagnostic(@TempDir Path folder) throws IOException {
        String text = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n";
        byte[] whole = Files.readAllBytes(Modules.assemble(text, folder));
        for (int length = 1; length < whole.length / 2; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> Modules.read("part.bc", part)).isInstanceOf(InvalidInputException.class);
        }
    }

    @Test
    void aFaultInBitcodeNamesItsFunction(@TempDir Path folder) throws IOException {
        String text =
                "define void @good() { ret void } define i8 @bad() { %a = add i8 %b, 1 %b = add i8 1, 1 ret i8 %a }";
        Path bitcode = folder.resolve("bad.bc");
        Commands.tool(
                "llvm-as-22", "-disable-verify", Files.writeString(folder.resolve("bad.ll"), text), "-o", bitcode);
        assertThatThrownBy(() -> Modules.reprint(bitcode))
                .hasMessageEndingWith("bad.bc:@bad: error: an operand is used where its definition does not dominate");
    }

    @Test
    void binaryInputIsNotEchoed() {
        assertThatThrownBy(() -> Modules.read("a.o", "\177ELF\2\1"))
                .hasMessageEndingWith("an object file, not LLVM IR");
        assertThatThrownBy(() -> Modules.read("a.ll", "\33[31mdefine\tvoid")).hasMessageContaining("?[31mdefine\tvoid");
    }

    @Test
    void theWayAFileWasSavedDoesNotMatter() {
        String text = "; a comment\n@\"é\" = global i8* null\ndefine void @f() {\n  ret void /* } */\n}\n";
        String expected = Modules.reprint(text);
        assertThat(expected).contains("@\"\\C3\\A9\" = global ptr null");
        for (String variant : List.of(
                "\uFEFF" + text,
                text.replace("\n", "\r\n"),
                text.replace("\n", "\r"),
                text.strip(),
                text.replace(' ', '\t'))) {
            assertThat(Modules.reprint(variant)).isEqualTo(expected);
        }
    }
}
