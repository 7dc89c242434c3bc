package dev.lathe.targets.arm;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.ZeroExtensions;
import dev.lathe.support.Bits;

/** Tells which of ARM's rows clear the upper bits of a register. A phi of bytes is what mostly hides that they are. */
final class ArmExtensions extends ZeroExtensions {
    ArmExtensions(RegisterTable registers) {
        super(registers);
    }

    @Override
    protected int bitsKeptBy(Instruction instruction) {
        if (instruction.opcode() == ArmOpcodes.UXTH) {
            return Short.SIZE;
        }
        long mask = maskOf(instruction);
        return mask > 0 && Bits.isPowerOfTwo(mask + 1) ? Long.bitCount(mask) : 0;
    }

    /** The constant of an {@code and}, or -1. */
    private static long maskOf(Instruction instruction) {
        boolean hasOne = instruction.opcode() == ArmOpcodes.AND && instruction.operand(2) == Operand.NONE;
        return hasOne ? instruction.immediate(4) : -1;
    }

    @Override
    protected int significantBits(Instruction definition) {
        Opcode opcode = definition.opcode();
        if (opcode == ArmOpcodes.LDRB) {
            return Byte.SIZE;
        } else if (opcode == ArmOpcodes.LDRH || opcode == ArmOpcodes.UXTH) {
            return Short.SIZE;
        } else if (opcode == ArmOpcodes.UBFX) {
            return Integer.bitCount((int) definition.immediate(2));
        }
        long bound = opcode == ArmOpcodes.CONSTANT ? definition.immediate(1) : maskOf(definition);
        return Long.SIZE - Long.numberOfLeadingZeros(bound);
    }
}
