package dev.lathe.targets.aarch64;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterFile;
import dev.lathe.support.Bits;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.InstructionTable;
import dev.lathe.target.OperandKind;
import dev.lathe.targets.EncodingSamples;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Joins AArch64 to the test of all encodings. */
public final class Aarch64Samples implements EncodingSamples {
    /** Where a packed operand has a small immediate. */
    private static final int IMMEDIATE_SHIFT = 3;

    @Override
    public List<String> assemblerArguments() {
        return List.of("-triple=aarch64-linux-gnu");
    }

    @Override
    public InstructionTable table() {
        return Aarch64Opcodes.TABLE;
    }

    @Override
    public RegisterFile registers() {
        return Aarch64Registers.FILE;
    }

    @Override
    public InstructionEmitter emitter() {
        return new Aarch64Emitter();
    }

    @Override
    public boolean hasIntelSyntax() {
        return false;
    }

    @Override
    public boolean adjust(Opcode row, long[] operands, Random random) {
        int last = operands.length - 1;
        int codec = last < 0 ? 0 : table().kind(row, last).codec();
        if (codec == Aarch64Formats.LABEL || codec == Aarch64Formats.PAGE) {
            return false;
        }
        int shape = Aarch64Shapes.allowedBy(row) == 0 ? 0 : (int) immediate(table().kind(row, last), 0, random);
        String template = Aarch64Templates.ALL.of(row.id()).getFirst();
        for (int index = 0; index <= last; index++) {
            OperandKind kind = table().kind(row, index);
            if (kind.registerClass() == null) {
                boolean isShown = template.contains("{" + index + "}");
                long value =
                        kind.codec() >= Aarch64Formats.SHAPES ? shape : isShown ? immediate(kind, shape, random) : 0;
                operands[index] = Operand.immediate(value);
            } else if (Aarch64Code.registerField(kind, Operand.register(operands[index])) == Aarch64Immediates.UNFIT) {
                operands[index] = Operand.physical(
                        kind.codec() == Aarch64Formats.STACK ? Aarch64Registers.SP : Aarch64Registers.ZR);
            }
        }
        if (row.name().startsWith("CASP")) {
            for (int index = 0; index < 4; index++) {
                operands[index] = Operand.physical(Aarch64Registers.X10 + index);
            }
        }
        return isOnlyReading(row, operands) && isPredictable(row, operands);
    }

    /** Some text has two encodings, and these rows are used only where theirs is the one that assemblers choose. */
    private static boolean isOnlyReading(Opcode row, long[] operands) {
        if (row == Aarch64Opcodes.MOVXsp) {
            operands[0] = Operand.physical(Aarch64Registers.SP);
        }
        if (!row.name().matches("MOV[WX][ni]")) {
            return true;
        }
        long value = operands[1] >> IMMEDIATE_SHIFT;
        String width = row.name().substring(0, 4);
        boolean isMoved = Aarch64Immediates.fitsLast(Aarch64Opcodes.TABLE.named(width + "z"), value);
        boolean isMovedNot = Aarch64Immediates.fitsLast(Aarch64Opcodes.TABLE.named(width + "n"), value);
        return !isMoved && (row.name().endsWith("n") || !isMovedNot);
    }

    /** An access must not write one register twice, or write one that it also stores or addresses by. */
    private static boolean isPredictable(Opcode row, long[] operands) {
        if (!row.has(Property.READS_MEMORY | Property.WRITES_MEMORY)) {
            return true;
        }
        Set<Integer> seen = new HashSet<>();
        for (int index = 0; index < operands.length; index++) {
            OperandDescriptor descriptor = row.operands().get(index);
            boolean repeats =
                    Operand.constraint(descriptor.role()) == Operand.Constraint.TIED && !descriptor.isDefinition();
            if (Operand.isRegister(operands[index]) && !repeats && !seen.add(Operand.register(operands[index]))) {
                return false;
            }
        }
        // A step by register 31 is the encoding of the other kind of step.
        return !row.name().endsWith("_BY") || !seen.contains(Aarch64Registers.ZR);
    }

    private static long immediate(OperandKind kind, int shape, Random random) {
        while (true) {
            long value = switch (random.nextInt(4)) {
                case 0 -> random.nextInt(-300, 300) * (long) kind.alignment();
                case 1 -> random.nextInt(1 << random.nextInt(19));
                case 2 ->
                    ((long) random.nextInt(1 << random.nextInt(17)) << (4 * random.nextInt(11))) ^ -random.nextInt(2);
                default -> runs(random);
            };
            boolean isWord = kind.bits() == Integer.SIZE
                    && kind.codec() >= Aarch64Formats.LOGICAL
                    && kind.codec() <= Aarch64Formats.MOVED_NOT;
            value = isWord ? (int) value : value;
            // A high immediate of zero is written as a plain one.
            boolean isAmbiguous = kind.codec() == Aarch64Formats.HIGH && value == 0;
            if (Bits.fitsSigned(value, 61)
                    && !isAmbiguous
                    && Aarch64Immediates.field(kind, value, shape) != Aarch64Immediates.UNFIT) {
                return value;
            }
        }
    }

    private static long runs(Random random) {
        int element = 2 << random.nextInt(6);
        long pattern = Bits.mask(random.nextInt(1, element));
        for (int width = element; width < Long.SIZE; width *= 2) {
            pattern |= pattern << width;
        }
        return Long.rotateLeft(pattern, random.nextInt(Long.SIZE));
    }
}
