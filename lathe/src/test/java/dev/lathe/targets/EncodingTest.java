package dev.lathe.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Source;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.targets.aarch64.Aarch64Samples;
import dev.lathe.targets.arm.ArmSamples;
import dev.lathe.targets.riscv.RiscvSamples;
import dev.lathe.targets.x86.X86Samples;
import dev.lathe.testing.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Encodes every row of every target with varied operands, and compares the bytes with what llvm-mc makes of the printed
 * text, and with what the target's own assembler makes of it.
 */
class EncodingTest {
    private static final List<EncodingSamples> TARGETS =
            List.of(new X86Samples(), new Aarch64Samples(), new RiscvSamples(), new ArmSamples());

    private static final int SAMPLES_PER_ROW = 12;
    private static final Pattern ENCODING = Pattern.compile("encoding: \\[(.*)]");

    private record Sample(Opcode opcode, String text, String bytes) {}

    @TempDir
    Path folder;

    @TestFactory
    List<DynamicTest> everyRow() {
        List<DynamicTest> tests = new ArrayList<>();
        for (EncodingSamples target : TARGETS) {
            for (boolean intel : target.hasIntelSyntax() ? List.of(false, true) : List.of(false)) {
                String name = target.assemblerArguments().getFirst() + (intel ? " in Intel syntax" : "");
                List<Sample> samples = samples(target, intel);
                tests.add(dynamicTest(name + " by llvm-mc", () -> compareWithLlvm(target, intel, samples)));
                tests.add(dynamicTest(name + " by Lathe", () -> compareWithOwnAssembler(target, intel, samples)));
            }
        }
        return tests;
    }

    private void compareWithLlvm(EncodingSamples target, boolean intel, List<Sample> samples) throws Exception {
        String text = samples.stream().map(Sample::text).collect(Collectors.joining("", header(target, intel), ""));
        Path input = Files.writeString(folder.resolve("samples.s"), text);
        String listing = Commands.tool("llvm-mc-22", "-show-encoding", target.assemblerArguments(), input);
        List<String> encodings = ENCODING.matcher(listing)
                .results()
                .map(match -> match.group(1).replace("0x", "").replace(",", ""))
                .toList();
        Map<Opcode, String> differences = new LinkedHashMap<>();
        Iterator<String> next = encodings.iterator();
        for (Sample sample : samples) {
            String expected = next.next();
            // llvm-mc shows some prefixes on a line of their own.
            while (expected.length() == 2
                    && sample.bytes().length() > 2
                    && sample.bytes().startsWith(expected)) {
                expected += next.next();
            }
            if (!expected.equals(sample.bytes())) {
                differences.put(sample.opcode(), sample.text().strip() + ": " + sample.bytes() + ", not " + expected);
            }
        }
        assertThat(differences).isEmpty();
        assertThat(next).isExhausted();
    }

    private static void compareWithOwnAssembler(EncodingSamples target, boolean intel, List<Sample> samples) {
        InstructionEmitter emitter = target.emitter();
        String header = header(target, intel);
        Map<Opcode, String> differences = new LinkedHashMap<>();
        for (Sample sample : samples) {
            ObjectOutput output = new ObjectOutput(emitter, 0);
            emitter.assemble(header + sample.text(), output);
            if (!hex(output).equals(sample.bytes())) {
                differences.put(
                        sample.opcode(), sample.text().strip() + ": " + hex(output) + ", not " + sample.bytes());
            }
        }
        assertThat(differences).isEmpty();
    }

    private static String header(EncodingSamples target, boolean intel) {
        TextOutput output = new TextOutput(target.emitter(), 0, intel);
        target.emitter().startText(output);
        return output.text().toString();
    }

    private static List<Sample> samples(EncodingSamples target, boolean intel) {
        Random random = new Random(1);
        Source source = _ -> Position.of("samples");
        MachineFunction function = new MachineFunction(
                new MachineFunction.Header(Symbol.external("f"), 0, "ccc", Attributes.NONE, null, source),
                target.registers());
        InstructionEmitter emitter = target.emitter();
        List<Sample> samples = new ArrayList<>();
        for (int id = 0; id < target.table().size(); id++) {
            Opcode opcode = target.table().opcode(id);
            int count = opcode.operands().isEmpty() ? 1 : SAMPLES_PER_ROW;
            for (int sample = 0; sample < count && target.table().encoding(opcode) != 0; sample++) {
                long[] operands = operands(function, opcode, random);
                if (target.adjust(opcode, operands, random)) {
                    Instruction instruction = function.newInstruction(opcode, operands);
                    TextOutput text = new TextOutput(emitter, 0, intel);
                    emitter.print(instruction, text);
                    ObjectOutput object = new ObjectOutput(emitter, 0);
                    emitter.encode(instruction, object);
                    samples.add(new Sample(opcode, text.text().toString(), hex(object)));
                }
            }
        }
        return samples;
    }

    private static String hex(ObjectOutput output) {
        return HexFormat.of().formatHex(output.code().toArray());
    }

    private static long[] operands(MachineFunction function, Opcode opcode, Random random) {
        long[] operands = new long[opcode.operands().size()];
        Deque<Long> tied = new ArrayDeque<>();
        for (int index = 0; index < operands.length; index++) {
            OperandDescriptor descriptor = opcode.operands().get(index);
            if (descriptor.registerClass() == null) {
                operands[index] = function.immediate(immediate(descriptor.bits(), random));
            } else if (Operand.constraint(descriptor.role()) != Operand.Constraint.TIED) {
                operands[index] = register(descriptor, random);
            } else if (descriptor.isDefinition()) {
                operands[index] = register(descriptor, random);
                tied.add(operands[index]);
            } else {
                operands[index] = tied.remove();
            }
        }
        return operands;
    }

    /** The first register of a class is picked often, since it tends to have encodings of its own. */
    private static long register(OperandDescriptor descriptor, Random random) {
        RegisterClass registers = descriptor.registerClass();
        int fixed = Operand.fixedRegister(descriptor.role());
        int position = random.nextInt(4) == 0 ? 0 : random.nextInt(registers.size());
        return Operand.physical(fixed != Operand.NO_REGISTER ? fixed : registers.register(position));
    }

    private static long immediate(int bits, Random random) {
        long[] edges = {0, 1, 3, -1, 127, 128, -128, -129, 1L << (bits - 1), random.nextLong(), random.nextLong()};
        return Bits.signExtend(edges[random.nextInt(edges.length)], bits);
    }
}
