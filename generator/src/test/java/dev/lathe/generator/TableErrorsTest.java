package dev.lathe.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every mistake in the tables of a description is reported with its file and line. */
class TableErrorsTest {
    private static final String MACHINE = """
            target Toy
            register A
            register B
            class ONLY_A = A
            kind r = register ONLY_A bits 32
            kind i = immediate bits 8
            kind address = compound(base:r, offset:i)
            kind m = memory address bits 32
            format F(code) = code:4 0:4
            format R(code) = rd:4 code:4
            twin other
            inst MOVE "move {d}, {s}" def d:r use s:r F(1)
            """;

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            frobnicate A                                    | no statement starts with 'frobnicate'
            register A                                      | the register A is declared twice
            register C parts low:Z                          | there is no register named Z
            register C parts low:A low:B                    | the part low is given twice
            register C dwarf 70000                          | dwarf must be from 0 to 65534
            class C = A A                                   | the class C names a register twice
            class C = B..A                                  | A is declared before B
            kind k = thing                                  | a kind is a register, an immediate, a compound or memory
            kind k = memory r                               | the address of memory must be a compound kind
            kind k = compound(inner:address)                | the part inner must be a register or an immediate
            format G() = a:40 b:40                          | the format has 80 bits, and 64 is the limit
            format G() = a[1:3]                             | a field has from 1 to 63 bits
            inst MOVE "move" F(1)                           | the instruction MOVE is declared twice
            inst X "x"                                      | X needs a format
            pseudo X F(1)                                   | a pseudo-instruction has no format
            inst X "x" F(16)                                | 16 does not fit the field code of the format F
            inst X "x" F(1, 2)                              | too many arguments for the format F
            inst X "x" F()                                  | nothing fills the field code of the format F
            inst X "x" R(1)                                 | nothing fills the field rd of the format R
            inst X "x {d}" F(1)                             | the template names {d}, which is no operand
            inst X "x" F(1) fast                            | 'fast' is no property, trait, twin or format
            inst X "x" F(1) latency 70000                   | a latency must be from 0 to 1000
            pseudo X def d:r use d:r                        | two operands are named d
            pseudo X def d:i                                | d cannot be written: it is neither a register nor memory
            pseudo X use s:r@B                              | B is not of the kind r
            pseudo X update s:r@stack                       | an updated operand must be in a register
            pseudo X$ use s:r                               | a '$' in the name and an operand of two kinds go together
            pseudo X$ use s:m/r                             | only one operand may have two kinds: a register, then memory
            pseudo X use s:r other MOVE                     | the twin MOVE takes other operands than X
            pseudo X def d:r use s:m, t:i folds MOVE.s      | X is not MOVE with s in memory
            pseudo X other Y                                | there is no instruction named Y
            """)
    void isReported(String statement, String reason) throws IOException {
        Files.writeString(root.resolve("a.desc"), MACHINE);
        Path file = Files.writeString(root.resolve("b.desc"), "# The mistake:\n" + statement + "\n");
        assertThatThrownBy(() -> Generator.generate(root, root.resolve("out")))
                .isInstanceOf(DescriptionException.class)
                .hasMessage(file + ":2: error: " + reason);
    }

    @Test
    void unchangedOutputIsNotWrittenAgain() throws IOException {
        Path folder = Files.createDirectories(root.resolve("toy"));
        Files.writeString(folder.resolve("a.desc"), MACHINE);
        Generator.generate(root, root.resolve("out"));
        Path registers = root.resolve("out/toy/ToyRegisters.java");
        Path opcodes = root.resolve("out/toy/ToyOpcodes.java");
        FileTime past = FileTime.fromMillis(0);
        Files.setLastModifiedTime(registers, past);

        Files.writeString(folder.resolve("b.desc"), "pseudo NEW\n");
        Generator.generate(root, root.resolve("out"));

        assertThat(Files.getLastModifiedTime(registers)).isEqualTo(past);
        assertThat(Files.readString(opcodes)).contains("package toy;", "Opcode NEW =");
    }
}
