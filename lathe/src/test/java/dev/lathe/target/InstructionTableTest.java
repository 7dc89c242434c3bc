package dev.lathe.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.generator.Generator;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterFile;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates, compiles and loads the tables of a small machine with instructions of 32 bits and register pairs. */
class InstructionTableTest {
    private static final String DESCRIPTION = """
            target Toy
            for n in 0 1 2 3 {
              register X${n} encoding ${n} dwarf 10 + ${n}
            }
            register PAIR parts low:X2 high:X3
            class GPR = X1..X3 X0
            kind r = register GPR bits 32
            kind offset = immediate bits 12
            kind address = compound(base:r, offset:offset)
            kind word = memory address bits 32 aligned 4
            trait wide
            twin checked
            format R(funct7, funct3, opcode = 0x33) = funct7:7 rs2:5 rs1:5 funct3:3 rd:5 opcode:7
            format S(funct3) = to_offset[11:5] rs2:5 to_base:5 funct3:3 to_offset[4:0] 0x23:7
            inst SUB "sub {rd}, {rs1}, {rs2}"  def rd:r use rs1:r, rs2:r  R(0x20, 0)  wide latency 2 if M checked SUBV
            inst NEG "neg {rd}, {rs2}"  def rd:r use rs2:r  R(0x20, 0, rs1 = 0)
            inst SW "sw {rs2}, {to}"  use rs2:r def to:word  S(2)
            pseudo SUBV  early rd:r use rs1:r@X1, rs2:r@stack
            pseudo STEP$  use by:r update value:r/word
            """;

    private static InstructionTable table;
    private static RegisterFile registers;
    private static int checked;

    @BeforeAll
    static void load(@TempDir Path root) throws Exception {
        Files.writeString(Files.createDirectory(root.resolve("toy")).resolve("toy.desc"), DESCRIPTION);
        Generator.generate(root, root);
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        for (String name : List.of("Registers", "Opcodes", "Formats", "Templates")) {
            arguments.add(root.resolve("toy/Toy" + name + ".java").toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {root.toUri().toURL()}, InstructionTable.class.getClassLoader())) {
            Class<?> opcodes = loader.loadClass("toy.ToyOpcodes");
            table = (InstructionTable) opcodes.getField("TABLE").get(null);
            checked = opcodes.getField("CHECKED").getInt(null);
            registers = (RegisterFile)
                    loader.loadClass("toy.ToyRegisters").getField("FILE").get(null);
        }
    }

    private static long encode(String name, long... values) {
        Opcode opcode = table.named(name);
        long bits = table.encoding(opcode);
        for (int index = 0; index < values.length; index++) {
            bits |= table.place(opcode, index, values[index]);
        }
        return bits;
    }

    /** The expected words are llvm-mc's for RISC-V. */
    @Test
    void formatsPlaceOperands() {
        assertThat(encode("SUB", 1, 2, 3)).isEqualTo(0x403100b3L);
        assertThat(encode("NEG", 1, 3)).isEqualTo(0x403000b3L);
        assertThat(encode("SW", 3, 2, -4)).isEqualTo(0xfe312e23L);
    }

    @Test
    void registersOverlapTheirParts() {
        int pair = registers.find("pair");
        assertThat(registers.subRegister(pair, 2)).isEqualTo(registers.find("x3"));
        assertThat(registers.overlap(pair, registers.find("x2"))).isTrue();
        assertThat(registers.overlap(pair, registers.find("x1"))).isFalse();
        assertThat(registers.register(registers.find("x3")).dwarfNumber()).isEqualTo(13);
        assertThat(registers.classes().getFirst().register(3)).isEqualTo(registers.find("x0"));
    }

    @Test
    void rowsKeepWhatTheDescriptionSays() {
        Opcode subtract = table.named("SUB");
        assertThat(subtract.latency()).isEqualTo(2);
        assertThat(table.has(subtract, 1)).isTrue();
        assertThat(table.features(subtract)).containsExactly("M");
        List<OperandDescriptor> operands = table.twin(subtract, checked).operands();
        assertThat(Operand.isEarlyClobber(operands.get(0).role())).isTrue();
        assertThat(Operand.fixedRegister(operands.get(1).role())).isEqualTo(registers.find("x1"));
        assertThat(Operand.constraint(operands.get(2).role())).isEqualTo(Operand.Constraint.STACK);
    }

    @Test
    void aTiedPairHasOneMemoryTwin() {
        Opcode step = table.named("STEPr");
        Opcode twin = table.named("STEPm");
        assertThat(table.memoryTwin(step, 0)).isSameAs(twin).isSameAs(table.memoryTwin(step, 2));
        assertThat(table.memoryTwin(step, 1)).isNull();
        assertThat(twin.has(Property.READS_MEMORY) && twin.has(Property.WRITES_MEMORY))
                .isTrue();
        assertThat(List.of(table.addressIndex(twin), table.accessBytes(twin), table.accessAlignment(twin)))
                .containsExactly(1, 4, 4);
    }
}
