package dev.lathe.targets.x86;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.ZeroExtensions;

/** Every 32-bit operation clears the upper half of its register, and narrow loads are zero-extending anyway. */
final class X86Extensions extends ZeroExtensions {
    X86Extensions(RegisterTable registers) {
        super(registers);
    }

    @Override
    protected int bitsKeptBy(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == X86Opcodes.MOV32rr) {
            return Integer.SIZE;
        }
        return opcode == X86Opcodes.MOVZX32rr8 ? Byte.SIZE : opcode == X86Opcodes.MOVZX32rr16 ? Short.SIZE : 0;
    }

    @Override
    protected int significantBits(Instruction definition) {
        Opcode opcode = definition.opcode();
        if (opcode == X86Opcodes.MOVZX32rm8 || opcode == X86Opcodes.MOVZX32rr8) {
            return Byte.SIZE;
        } else if (opcode == X86Opcodes.MOVZX32rm16 || opcode == X86Opcodes.MOVZX32rr16) {
            return Short.SIZE;
        } else if (opcode == X86Opcodes.ZERO32r) {
            return 0;
        } else if ((opcode == X86Opcodes.AND32ri || opcode == X86Opcodes.MOV32ri)
                && Operand.isImmediate(definition.operand(definition.operandCount() - 1))) {
            return Integer.SIZE
                    - Integer.numberOfLeadingZeros((int) definition.immediate(definition.operandCount() - 1));
        }
        boolean zeroes = definition.operation() == Operation.TARGET
                && !definition.hasSideEffects()
                && X86Opcodes.TABLE.has(opcode, X86Opcodes.ZEROES_UPPER);
        return zeroes ? Integer.SIZE : Long.SIZE;
    }
}
