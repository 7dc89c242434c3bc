package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterFile;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.InstructionTable;
import dev.lathe.targets.EncodingSamples;
import java.util.List;
import java.util.Random;

/** Joins x86-64 to the test of all encodings. */
public final class X86Samples implements EncodingSamples {
    @Override
    public List<String> assemblerArguments() {
        // It warns of a gather that names one register twice, which still has an encoding.
        return List.of("-triple=x86_64-linux-gnu", "--no-warn");
    }

    @Override
    public InstructionTable table() {
        return TABLE;
    }

    @Override
    public RegisterFile registers() {
        return X86Registers.FILE;
    }

    @Override
    public InstructionEmitter emitter() {
        return new X86Emitter(new X86Features(-1));
    }

    @Override
    public boolean hasIntelSyntax() {
        return true;
    }

    @Override
    public boolean adjust(Opcode opcode, long[] operands, Random random) {
        for (int index = 0; index < operands.length; index++) {
            switch (TABLE.kind(opcode, index).codec()) {
                case X86Formats.RELATIVE -> {
                    return false;
                }
                case X86Formats.CONDITION -> operands[index] = Operand.immediate(random.nextInt(16));
                // With st(0) twice, the text would fit two rows.
                case X86Formats.STACK_REGISTER -> operands[index] = Operand.immediate(random.nextInt(1, 8));
                default -> {}
            }
        }
        int address = TABLE.addressIndex(opcode);
        if (address >= 0) {
            adjustAddress(operands, address, TABLE.kind(opcode, address).codec() == X86Formats.VECTOR_INDEX, random);
        }
        return !TABLE.has(opcode, X86Opcodes.PREFIX);
    }

    private static void adjustAddress(long[] operands, int start, boolean vectorIndex, Random random) {
        int shape = random.nextInt(8);
        if (shape == 0) {
            operands[start] = Operand.NONE;
        } else if (shape == 1 && !vectorIndex) {
            operands[start] = Operand.physical(X86Registers.RIP);
        }
        boolean indexed =
                shape != 1 && random.nextBoolean() && operands[start + 1] != Operand.physical(X86Registers.RSP);
        if (!indexed && !vectorIndex) {
            operands[start + 1] = Operand.NONE;
        }
        int segment = random.nextInt(8) == 0 ? 1 + random.nextInt(2) : 0;
        operands[start + 2] = Operand.immediate(1 << random.nextInt(4) | segment << X86Code.SEGMENT_SHIFT);
    }
}
