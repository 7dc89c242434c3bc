package dev.lathe.mir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function's floating constants and addresses, one instruction for each distinct value. */
final class Leaves {
    private final MachineFunction function;
    private final List<Instruction> inOrder = new ArrayList<>();
    /** Open addressing, at most half full. */
    private @Nullable Instruction[] table = new Instruction[32];

    Leaves(MachineFunction function) {
        this.function = function;
    }

    List<Instruction> inOrder() {
        return inOrder;
    }

    /** Finds or makes a leaf. The first of the operands is left free for the definition. */
    int intern(Operation operation, MachineType type, long[] operands) {
        int slot = firstSlot(operands);
        for (Instruction leaf = table[slot]; leaf != null; leaf = table[slot]) {
            if (leaf.operation() == operation && leaf.type(0) == type && leaf.hasSources(operands)) {
                return leaf.result();
            }
            slot = (slot + 1) & (table.length - 1);
        }
        operands[0] = Operand.define(function.registers().create(type));
        Instruction leaf = function.newInstruction(operation.opcode(), operands);
        table[slot] = leaf;
        remember(leaf);
        return leaf.result();
    }

    private void remember(Instruction leaf) {
        inOrder.add(leaf);
        if (inOrder.size() * 2 > table.length) {
            table = new Instruction[table.length * 4];
            for (Instruction known : inOrder) {
                enter(known);
            }
        }
    }

    private void enter(Instruction leaf) {
        int slot = firstSlot(leaf.operands());
        while (table[slot] != null) {
            slot = (slot + 1) & (table.length - 1);
        }
        table[slot] = leaf;
    }

    /** The type takes no part, so that a pass may change a leaf's type in place. */
    private int firstSlot(long[] operands) {
        long hash = 0;
        for (int index = 1; index < operands.length; index++) {
            hash = (hash + operands[index]) * 0x9E3779B97F4A7C15L;
        }
        return (int) (hash >>> Long.numberOfLeadingZeros(table.length - 1L));
    }
}
