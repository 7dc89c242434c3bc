package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuFormats.*;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Attributes;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Symbol;
import dev.lathe.support.ByteList;
import dev.lathe.target.OperandKind;
import dev.lathe.testing.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Encodes every row with varied registers, constants and modifiers, and compares the bytes with what llvm-mc makes of
 * the printed text. The operands of a row depend on each other and on the generation, so it has its own samples.
 */
final class AmdgpuEncodingTest {
    private static final int SAMPLES_PER_ROW = 16;
    private static final Pattern ENCODING = Pattern.compile("encoding: \\[(.*)]");
    private static final long[] SMALL = {0, 1, 64, -1, -16};
    private static final double[] FLOATS = {0.5, -1, 4};

    private final Random random = new Random(1);
    private final MachineFunction function = new MachineFunction(
            new MachineFunction.Header(Symbol.external("f"), 0, "ccc", Attributes.NONE, null, _ -> Position.of("rows")),
            AmdgpuRegisters.FILE);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"gfx942,+wavefrontsize64", "gfx1100,+wavefrontsize32", "gfx1100,+wavefrontsize64"})
    void everyRowAgreesWithLlvm(String processor, String features) throws Exception {
        Chip chip = Chip.of(processor, features);
        List<String> lines = new ArrayList<>();
        List<String> ours = new ArrayList<>();
        for (int id = 0; id < TABLE.size(); id++) {
            Opcode opcode = TABLE.opcode(id);
            for (int count = 0;
                    count < SAMPLES_PER_ROW && Recipe.family(opcode) != 0 && Recipe.number(opcode, chip) != ABSENT;
                    count++) {
                Instruction instruction = sample(opcode, chip);
                StringBuilder text = new StringBuilder();
                AmdgpuPrinter.print(instruction, chip, text);
                ByteList code = new ByteList();
                AmdgpuEncoder.encode(instruction, chip, code);
                lines.add(text.toString().strip());
                ours.add(HexFormat.of().formatHex(code.toArray()));
            }
        }
        Path input = Files.write(folder.resolve("rows.s"), lines);
        String listing = Commands.tool(
                "llvm-mc-22",
                "-show-encoding",
                "-triple=amdgcn-amd-amdhsa",
                "-mcpu=" + processor,
                "-mattr=" + features,
                input);
        List<String> theirs = ENCODING.matcher(listing)
                .results()
                .map(match -> match.group(1).replace("0x", "").replace(",", ""))
                .toList();
        assertThat(theirs).hasSameSizeAs(ours).hasSizeGreaterThan(300 * SAMPLES_PER_ROW);
        Map<String, String> differences = new LinkedHashMap<>();
        for (int index = 0; index < ours.size(); index++) {
            if (!ours.get(index).equals(theirs.get(index))) {
                String line = lines.get(index);
                differences.put(line.split(" ", -1)[0], line + ": " + ours.get(index) + ", not " + theirs.get(index));
            }
        }
        assertThat(differences.values()).isEmpty();
    }

    private Instruction sample(Opcode opcode, Chip chip) {
        long[] operands = new long[opcode.operands().size()];
        boolean hasMaskSource = false;
        for (int index = 0; index < operands.length; index++) {
            OperandDescriptor descriptor = opcode.operands().get(index);
            boolean isTiedUse =
                    !descriptor.isDefinition() && Operand.constraint(descriptor.role()) == Operand.Constraint.TIED;
            operands[index] = isTiedUse ? operands[0] : operand(opcode, index, chip);
            hasMaskSource |= Recipe.codec(opcode, index) == MASK && !descriptor.isDefinition();
        }
        Instruction instruction = function.newInstruction(opcode, operands);
        if (Recipe.isVectorMemory(opcode) || Recipe.family(opcode) == DS) {
            chooseAddress(instruction);
        } else if (opcode == V_DIV_SCALE_F32 || opcode == V_DIV_SCALE_F64) {
            instruction.setOperand(2, operands[3]);
        } else if (Recipe.isVectorAlu(opcode) && random.nextBoolean()) {
            instruction.setAttachment(modifiers(opcode));
        }
        if (!hasMaskSource && (Recipe.isVectorAlu(opcode) || Recipe.isScalarAlu(opcode))) {
            varyOneSource(instruction, chip);
        }
        return instruction;
    }

    private long operand(Opcode opcode, int index, Chip chip) {
        OperandKind kind = TABLE.kind(opcode, index);
        if (kind.codec() == MASK) {
            return random.nextBoolean() ? Operand.physical(chip.vcc()) : any(chip.maskClass());
        } else if (kind.codec() == LANE) {
            return Operand.immediate(random.nextInt(32));
        } else if (kind.registerClass() != null) {
            boolean takesVectors = kind.name().matches("[vif].*");
            return any(Banks.classOf(takesVectors, Math.max(kind.bits(), Banks.WORD_BITS)));
        }
        boolean isUpdate = opcode.has(Property.SIDE_EFFECTS) && Recipe.isVectorMemory(opcode);
        return Operand.immediate(
                switch (kind.codec()) {
                    case CONDITION ->
                        random.nextInt(opcode == S_CMP_U64 ? 2 : Recipe.codec(opcode, 1) == FLOAT ? 16 : 6);
                    case CACHE -> isUpdate ? (opcode.operands().getFirst().isDefinition() ? 1 : 0) : random.nextInt(4);
                    case OFFSET -> Recipe.family(opcode) == GLOBAL ? random.nextInt(-4096, 4096) : random.nextInt(4096);
                    case TWO_OFFSETS -> random.nextInt(1 << 16);
                    default -> Recipe.family(opcode) == WAIT ? random.nextInt(15) : random.nextInt(1 << 10) * 4;
                });
    }

    /** Not among the last few scalar registers, which gfx942 lacks. */
    private long any(RegisterClass registers) {
        return Operand.physical(registers.register(random.nextInt(registers.size() * 9 / 10)));
    }

    private void chooseAddress(Instruction access) {
        int family = Recipe.family(access.opcode());
        boolean hasBase = family != FLAT && family != DS && random.nextBoolean();
        boolean isWide = family == FLAT || (family == GLOBAL && !hasBase);
        long lane = family == SCRATCH && random.nextBoolean() ? Operand.NONE : any(Banks.vectorClass(isWide ? 64 : 32));
        access.setOperand(Recipe.source(access.opcode(), 0), lane);
        if (family != DS) {
            access.setOperand(
                    Recipe.source(access.opcode(), 2),
                    hasBase ? any(Banks.scalarClass(family == GLOBAL ? 64 : 32)) : Operand.NONE);
        }
    }

    private SourceModifiers modifiers(Opcode opcode) {
        SourceModifiers all = SourceModifiers.NONE;
        for (int position = 0; position < 3 && Recipe.source(opcode, position) >= 0; position++) {
            int codec = Recipe.codec(opcode, Recipe.source(opcode, position));
            if (codec == FLOAT) {
                all = all.with(position, new SourceModifiers(random.nextInt(2), random.nextInt(2), 0, 0));
            } else if (codec == FLOAT_PAIR) {
                all = all.with(
                        position, new SourceModifiers(random.nextInt(2), 0, random.nextInt(2), random.nextInt(2)));
            }
        }
        return all;
    }

    /** Makes one source a scalar register, an inline constant or, where the encoding has room, a literal. */
    private void varyOneSource(Instruction instruction, Chip chip) {
        Opcode opcode = instruction.opcode();
        int index = Recipe.source(opcode, random.nextInt(3));
        if (index < 0 || (Recipe.codec(opcode, index) != INTEGER && Recipe.codec(opcode, index) != FLOAT)) {
            return;
        }
        int bits = opcode.operands().get(index).bits();
        long source = switch (random.nextInt(4)) {
            case 0 -> any(Banks.scalarClass(bits));
            case 1 -> function.immediate(SMALL[random.nextInt(SMALL.length)]);
            case 2 -> function.immediate(bitsOf(FLOATS[random.nextInt(FLOATS.length)], bits));
            default -> {
                boolean hasRoom = Recipe.isScalarAlu(opcode)
                        || (bits < 64
                                && (chip.isGfx11()
                                        || (index == Recipe.source(opcode, 0) && Recipe.isShort(instruction, chip))));
                yield hasRoom ? Operand.immediate(0x1234) : instruction.operand(index);
            }
        };
        instruction.setOperand(index, source);
    }

    private static long bitsOf(double value, int bits) {
        if (bits == Short.SIZE) {
            return Float.floatToFloat16((float) value);
        }
        return bits == Integer.SIZE ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }
}
