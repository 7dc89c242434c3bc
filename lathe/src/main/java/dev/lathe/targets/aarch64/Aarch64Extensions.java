package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.ZeroExtensions;
import dev.lathe.support.Bits;

/** Every instruction that writes a 32-bit register clears the upper half, and many clear more. */
final class Aarch64Extensions extends ZeroExtensions {
    Aarch64Extensions(RegisterTable registers) {
        super(registers);
    }

    @Override
    protected int bitsKeptBy(Instruction instruction) {
        if (instruction.opcode() == MOVWr) {
            return Integer.SIZE;
        }
        long mask = instruction.opcode() == ANDWi ? instruction.immediate(2) : 0;
        return mask > 0 && Bits.isPowerOfTwo(mask + 1) ? Long.bitCount(mask) : 0;
    }

    @Override
    protected int significantBits(Instruction definition) {
        Opcode row = definition.opcode();
        if (definition.operation() != Operation.TARGET
                || row.has(Property.CALLS)
                || row.operands().isEmpty()) {
            return Long.SIZE;
        } else if (row == ANDWi || row == CONSTANT_W) {
            return Integer.SIZE
                    - Integer.numberOfLeadingZeros(
                            (int) definition.immediate(row.operands().size() - 1));
        } else if (row == UBFXW || row == UBFXX) {
            return (int) definition.immediate(2) & 0xFF;
        } else if (row == LSRWi || row == LSRXi) {
            return row.operands().getFirst().bits() - (int) definition.immediate(2);
        } else if (row == UMOVW) {
            return Aarch64Shapes.laneBits((int) definition.immediate(3));
        } else if (row == LDRB || row == LDRB_X || row == LDRB_W) {
            return Byte.SIZE;
        } else if (row == LDRH || row == LDRH_X || row == LDRH_W) {
            return Short.SIZE;
        }
        return row == CSETW ? 1 : row.operands().getFirst().bits();
    }
}
