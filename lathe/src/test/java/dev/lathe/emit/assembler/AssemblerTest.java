package dev.lathe.emit.assembler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Assembles each file under {@code src/test/assembler/ARCHITECTURE} as module assembly, and asks llvm-mc as well. */
class AssemblerTest {
    private static final Path CASES = Path.of("src/test/assembler");
    private static final int MUTANTS_PER_FILE = Integer.getInteger("lathe.mutants", 100);
    private static final int LONGEST_EDIT = 6;

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    private static List<Path> cases() throws IOException {
        try (Stream<Path> files = Files.walk(CASES)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static String triple(Path file) {
        return file.getParent().getFileName() + "-linux-gnu";
    }

    @TestFactory
    Stream<DynamicTest> objectsEqualThoseOfLlvm() throws IOException {
        return cases().stream().map(file -> dynamicTest(file.toString(), () -> compare(file)));
    }

    private void compare(Path file) throws Exception {
        String text = Files.readString(file);
        assemble(triple(file), text).orFail();
        List<String> ours = dump();
        Commands.tool("llvm-mc-22", "-triple=" + triple(file), "-filetype=obj", file, "-o", object());
        List<String> theirs = dump();
        assertThat(theirs).contains("Contents of section .text:");
        assertThat(ours.stream().filter(line -> !theirs.contains(line)))
                .containsExactlyElementsOf(
                        theirs.stream().filter(line -> !ours.contains(line)).toList());
    }

    /** The contents, relocations, symbols and call frames, without what depends on the order of the sections. */
    private List<String> dump() {
        return Stream.of(
                        objdump("-s", "-j.text", "-j.data", "-j.mine", "-j.rodata.str1.1"),
                        objdump("-r", "-t").filter(line -> !line.contains(" l    d") && !line.matches(".* \\$[a-z].*")),
                        objdump("--dwarf=frames").filter(line -> line.contains("CFA=")))
                .flatMap(lines -> lines)
                .toList();
    }

    private Stream<String> objdump(String... options) {
        return Commands.tool("llvm-objdump-22", List.of(options), object())
                .lines()
                .filter(line -> !line.isBlank());
    }

    private Path object() {
        return folder.resolve("out.o");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            nop~  frob %eax              | 2:3: error: unknown instruction 'frob'
            mov %eax, %rbx               | 1:5: error: no form of 'mov' takes these operands
            addb $256, %al               | 1:6: error: no form of 'addb' takes these operands
            addq $0x80000000, %rax       | 1:6: error: no form of 'addq' takes these operands
            inc (%rax)                   | 1:1: error: the size of the memory operand is not stated
            mov %ah, %sil                | 1:5: error: an instruction with a REX prefix cannot name this register
            movzbq %ah, %rax             | 1:8: error: an instruction with a REX prefix cannot name this register
            mov (%rax,%rsp), %eax        | 1:5: error: this register cannot be the index here
            mov (%rax,%rbx,3), %eax      | 1:5: error: the scale must be 1, 2, 4 or 8
            mov %zmm0, %eax              | 1:5: error: unknown register
            jmp 1f                       | 1:5: error: no label 1 follows
            jmp 1b                       | 1:5: error: no label 1 precedes
            a: a:                        | 1:4: error: symbol 'a' is already defined
            .byte 256                    | 1:7: error: this value does not fit 8 bits
            .long a + b                  | 1:11: error: an expression may add one symbol and subtract one
            .long 1 / 0                  | 1:11: error: division by zero
            .ascii "open                 | 1:8: error: this string has no end
            .org 4                       | 1:1: error: unknown directive '.org'
            .popsection                  | 1:1: error: no .pushsection precedes
            .rept 2~nop                  | 1:1: error: no .endr closes this
            .rept 1~ frob~.endr          | 1:1: <expansion>:2:2: error: unknown instruction 'frob'
            .macro m~m~.endm~m           | error: macros are nested more than 32 deep
            .fill 1000000000, 1, 1       | 1:1: error: assembly may expand by at most 16777216 bytes
            """)
    void mistakesArePointedAt(String text, String message) throws IOException {
        Outcome result = assemble("x86_64-linux-gnu", text.replace('~', '\n'));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.errors()).contains("<module asm>:", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            armv7-linux-gnueabihf | .cfi_startproc~.cfi_personality 0x1c, p~.cfi_endproc | pointer encoding 28 is not supported
            armv7-linux-gnueabihf | adr r0, .Lnowhere                                    | a local label of its own section
            """)
    void whatAMachineCannotRelocateIsADiagnostic(String triple, String text, String message) throws IOException {
        assertThat(assemble(triple, text.replace('~', '\n')).errors()).contains(message);
    }

    @Test
    void statementsMayEachSetTheSameConstant() throws IOException {
        String counting = """
                define void @f() nounwind {
                  call void asm sideeffect ".set i, 1; .byte i", ""()
                  call void asm sideeffect ".set i, 2; .byte i", ""()
                  ret void
                }
                module asm ".set i, 3; .byte i"
                """;
        compile("x86_64-linux-gnu", counting).orFail();
        assertThat(objdump("-s", "-j.text"))
                .anyMatch(line -> line.startsWith(" 0000 03"))
                .anyMatch(line -> line.startsWith(" 0010 0102c3"));
        String unclear = counting + "define void @g() { call void asm sideeffect \".byte i\", \"\"() ret void }";
        assertThat(compile("x86_64-linux-gnu", unclear).errors()).contains("'i' has several values");
    }

    @Test
    void damagedTextGivesCodeOrADiagnostic() throws IOException {
        for (Path file : cases()) {
            String text = Files.readString(file);
            for (int count = 0; count < MUTANTS_PER_FILE; count++) {
                String mutant = mutate(text);
                assertNoFault(assemble(triple(file), mutant), mutant);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"operands.ll", "x87.ll", "labels.ll"})
    void damagedConstraintsGiveCodeOrADiagnostic(String name) throws IOException {
        String module = Files.readString(Path.of("src/test/run/assembly", name));
        List<MatchResult> strings =
                Pattern.compile("\"([^\"]{2,})\"").matcher(module).results().toList();
        for (int count = 0; count < MUTANTS_PER_FILE; count++) {
            MatchResult string = strings.get(random.nextInt(strings.size()));
            String mutant = mutate(string.group(1) + "=&*rmx0|{st}!i")
                    .substring(0, string.group(1).length());
            String damaged = module.substring(0, string.start(1)) + mutant + module.substring(string.end(1));
            assertNoFault(compile("x86_64-linux-gnu", damaged), mutant);
        }
    }

    /** Overwrites a few characters with a few from elsewhere. */
    private String mutate(String text) {
        int from = random.nextInt(text.length() - LONGEST_EDIT);
        int to = random.nextInt(text.length() - LONGEST_EDIT);
        return text.substring(0, to)
                + text.substring(from, from + random.nextInt(LONGEST_EDIT))
                + text.substring(to + random.nextInt(LONGEST_EDIT));
    }

    private static void assertNoFault(Outcome result, String mutant) {
        assertThat(result.status()).as("%s for%n%s", result.errors(), mutant).isIn(0, 1);
    }

    private Outcome assemble(String triple, String text) throws IOException {
        String escaped = text.replace("\\", "\\5C").replace("\"", "\\22").replace("\n", "\\0A");
        return compile(triple, "module asm \"" + escaped + "\"\n");
    }

    private Outcome compile(String triple, String text) throws IOException {
        Path module = Files.writeString(folder.resolve("in.ll"), text);
        return Commands.lathe(
                "-mtriple=" + triple, "-filetype=obj", "-threads=1", "-verify-machineinstrs", module, "-o", object());
    }
}
