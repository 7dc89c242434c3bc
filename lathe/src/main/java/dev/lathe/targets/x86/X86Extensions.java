package dev.lathe.targets.x86;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;

/**
 * Removes the zero extensions that turn out to be needless once their operands are selected: every 32-bit operation
 * clears the upper half of its register, and narrow loads are zero-extending anyway.
 *
 * <p>The operand takes the extension's type, so that copies and spills keep the zeroes too.
 *
 * <pre>
 * %a:i32 = ADD32rr %x, %y
 * %b:i64 = MOV32rr %a        =>   %a:i64 = ADD32rr %x, %y
 * </pre>
 */
final class X86Extensions {
    /** How many values may meet in phis on the way to an extension. */
    private static final int WEB_LIMIT = 12;

    private final RegisterTable registers;
    private final List<Instruction> extensions = new ArrayList<>();
    private final IntList web = new IntList();

    X86Extensions(RegisterTable registers) {
        this.registers = registers;
    }

    /** Remembers a selected instruction, if it is a zero extension of a register. */
    void notice(Instruction instruction) {
        if (bitsKeptBy(instruction.opcode()) != 0) {
            extensions.add(instruction);
        }
    }

    private static int bitsKeptBy(Opcode opcode) {
        if (opcode == X86Opcodes.MOV32rr) {
            return Integer.SIZE;
        }
        return opcode == X86Opcodes.MOVZX32rr8 ? Byte.SIZE : opcode == X86Opcodes.MOVZX32rr16 ? Short.SIZE : 0;
    }

    void removeNeedless() {
        for (Instruction extension : extensions) {
            if (extension.isPlaced() && collectWeb(extension.register(1), bitsKeptBy(extension.opcode()))) {
                remove(extension);
            }
        }
    }

    /** Collects the value and, through phis, its sources, and tells whether all are zero from bit {@code bits} up. */
    private boolean collectWeb(int value, int bits) {
        web.clear();
        web.add(value);
        for (int position = 0; position < web.size(); position++) {
            Instruction definition = registers.definition(web.get(position));
            if (!definition.isPhi() && significantBits(definition) > bits) {
                return false;
            }
            for (int input = 1; definition.isPhi() && input < definition.operandCount(); input++) {
                if (!web.contains(definition.register(input))) {
                    web.add(definition.register(input));
                }
                if (web.size() > WEB_LIMIT) {
                    return false;
                }
            }
        }
        return true;
    }

    private static int significantBits(Instruction definition) {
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

    private void remove(Instruction extension) {
        MachineType wide = extension.type(0);
        if (!registers.constrainAndReplaceUses(extension.result(), extension.register(1))) {
            return;
        }
        for (int position = 0; position < web.size(); position++) {
            if (registers.type(web.get(position)).bits() < wide.bits()) {
                registers.setType(web.get(position), wide);
            }
        }
        extension.erase();
    }
}
