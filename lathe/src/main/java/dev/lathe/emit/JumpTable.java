package dev.lathe.emit;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * The table of a terminator that selection made of a {@link Operation#JUMP_TABLE}. Such a terminator's last operands
 * are the table's label and, for each entry, the index of a successor.
 */
record JumpTable(Instruction jump, int labelIndex) {
    /** The table of the terminator of a block, if it has one. */
    static @Nullable JumpTable of(Block block) {
        Instruction jump = block.terminator();
        if (block.successorCount() == 0
                || jump.hasFlag(InstructionFlags.ENDS_BLOCK)
                || block.successorEdge(0).kind() != Edge.Kind.NORMAL) {
            return null;
        }
        int index = jump.operandCount() - 1;
        while (index >= 0 && Operand.isImmediate(jump.operand(index))) {
            index--;
        }
        boolean hasEntries = index >= 0 && index < jump.operandCount() - 1 && Operand.isSymbol(jump.operand(index));
        return hasEntries ? new JumpTable(jump, index) : null;
    }

    Symbol label() {
        return jump.symbol(labelIndex);
    }

    int size() {
        return jump.operandCount() - labelIndex - 1;
    }

    Block target(int entry) {
        return jump.block().successor((int) jump.immediate(labelIndex + 1 + entry));
    }
}
