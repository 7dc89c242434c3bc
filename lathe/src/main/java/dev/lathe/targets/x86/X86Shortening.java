package dev.lathe.targets.x86;

import dev.lathe.mir.Block;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.target.PassContext;
import org.jspecify.annotations.Nullable;

/**
 * Replaces instructions by shorter ones that differ only in flags that nobody reads. It runs after everything that
 * could put a reader of the flags behind them.
 *
 * <pre>
 * ADD32ri eax, 1   =>   INC32r eax
 * MOV32ri eax, 0   =>   ZERO32r eax
 * </pre>
 */
final class X86Shortening {
    private X86Shortening() {}

    static void run(PassContext context) {
        for (Block block : context.function().blocks()) {
            boolean flagsRead = false;
            boolean carryRead = false;
            for (Instruction cursor = block.last(); cursor != null; cursor = cursor.previous()) {
                shorten(cursor, flagsRead, carryRead);
                if (cursor.has(Property.WRITES_FLAGS | Property.CALLS)) {
                    flagsRead = false;
                    carryRead = false;
                }
                if (cursor.has(Property.READS_FLAGS)) {
                    flagsRead = true;
                    carryRead |= readsCarry(cursor);
                }
            }
        }
    }

    private static boolean readsCarry(Instruction reader) {
        int index = ConditionFlags.conditionIndex(reader);
        int positive = index < 0 ? X86Condition.BELOW : (int) reader.immediate(index) & ~1;
        return positive == X86Condition.BELOW || positive == X86Condition.BELOW_OR_EQUAL;
    }

    private static void shorten(Instruction instruction, boolean flagsRead, boolean carryRead) {
        int last = instruction.operandCount() - 1;
        if (last < 1 || !Operand.isImmediate(instruction.operand(last))) {
            return;
        }
        long value = instruction.immediate(last);
        Opcode shorter = null;
        if (value == 0 && !flagsRead && instruction.opcode() == X86Opcodes.MOV32ri) {
            shorter = X86Opcodes.ZERO32r;
        } else if ((value == 1 || value == -1) && !carryRead) {
            shorter = stepping(instruction.opcode(), value == 1);
        }
        if (shorter != null) {
            instruction.swapRemoveOperand(last);
            instruction.setOpcode(shorter);
        }
    }

    private static @Nullable Opcode stepping(Opcode addition, boolean up) {
        if (addition == X86Opcodes.ADD32ri) {
            return up ? X86Opcodes.INC32r : X86Opcodes.DEC32r;
        } else if (addition == X86Opcodes.ADD64ri) {
            return up ? X86Opcodes.INC64r : X86Opcodes.DEC64r;
        } else if (addition == X86Opcodes.ADD32mi) {
            return up ? X86Opcodes.INC32m : X86Opcodes.DEC32m;
        } else if (addition == X86Opcodes.ADD64mi) {
            return up ? X86Opcodes.INC64m : X86Opcodes.DEC64m;
        }
        return null;
    }
}
