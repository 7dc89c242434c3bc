package dev.lathe.targets.riscv;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.RegisterFile;
import dev.lathe.support.Bits;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.InstructionTable;
import dev.lathe.target.OperandKind;
import dev.lathe.targets.EncodingSamples;
import java.util.List;
import java.util.Random;

/** Joins RISC-V to the test of all encodings. */
public final class RiscvSamples implements EncodingSamples {
    @Override
    public List<String> assemblerArguments() {
        return List.of("-triple=riscv64-linux-gnu");
    }

    @Override
    public InstructionTable table() {
        return RiscvOpcodes.TABLE;
    }

    @Override
    public RegisterFile registers() {
        return RiscvRegisters.FILE;
    }

    @Override
    public InstructionEmitter emitter() {
        return new RiscvEmitter(new RiscvFeatures(true, true, false), false);
    }

    @Override
    public boolean hasIntelSyntax() {
        return false;
    }

    /** The few registers and the small, aligned numbers that compressed forms need come up often. */
    @Override
    public boolean adjust(Opcode opcode, long[] operands, Random random) {
        int[] common = {RiscvRegisters.A0, RiscvRegisters.A0, RiscvRegisters.S1, RiscvRegisters.SP, RiscvRegisters.ZERO
        };
        for (int index = 0; index < operands.length; index++) {
            OperandDescriptor descriptor = opcode.operands().get(index);
            if (descriptor.registerClass() == null) {
                operands[index] = Operand.immediate(immediate(table().kind(opcode, index), descriptor.bits(), random));
            } else if (descriptor.registerClass() == RiscvRegisters.GPR && random.nextInt(4) > 0) {
                operands[index] = Operand.physical(common[random.nextInt(common.length)]);
            }
        }
        return true;
    }

    private static long immediate(OperandKind kind, int bits, Random random) {
        long value = random.nextBoolean() ? random.nextLong() : (long) random.nextInt(-33, 65) << random.nextInt(5);
        if (kind.isCompound() || kind.codec() == RiscvFormats.SIGNED) {
            return Bits.signExtend(value, bits);
        }
        return kind.codec() == RiscvFormats.ROUNDING_MODE ? random.nextInt(5) : Bits.zeroExtend(value, bits);
    }
}
