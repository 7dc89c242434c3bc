package dev.lathe.optimize;

import dev.lathe.analysis.Dominators;
import dev.lathe.ir.Flags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import org.jspecify.annotations.Nullable;

/**
 * Finds an equal instruction that dominates another. Instructions are entered in the preorder of the dominator tree,
 * so one that fails to dominate its equal will never be of use again, and gives it its place.
 */
final class ValueTable {
    private final Dominators dominators;
    /** Open addressing, at most half full. */
    private @Nullable Instruction[] entries = new Instruction[64];

    private int[] hashes = new int[64];
    private int count;

    ValueTable(Dominators dominators) {
        this.dominators = dominators;
    }

    /** The last equal instruction, if it dominates this one. If not, this one is entered. */
    @Nullable
    Instruction findOrEnter(Instruction instruction) {
        int hash = hash(instruction);
        int slot = find(instruction, hash);
        Instruction known = entries[slot];
        if (known != null && known.isPlaced() && dominators.dominates(known.block(), instruction.block())) {
            return known;
        }
        entries[slot] = instruction;
        hashes[slot] = hash;
        if (known == null && ++count * 2 > entries.length) {
            grow();
        }
        return null;
    }

    /** Puts an instruction in the place of the equal one that was found for it. */
    void supersede(Instruction instruction) {
        entries[find(instruction, hash(instruction))] = instruction;
    }

    private int find(Instruction instruction, int hash) {
        int slot = hash & (entries.length - 1);
        for (Instruction entry = entries[slot]; entry != null; entry = entries[slot]) {
            if (hashes[slot] == hash && areEqual(entry, instruction)) {
                break;
            }
            slot = (slot + 1) & (entries.length - 1);
        }
        return slot;
    }

    private void grow() {
        @Nullable Instruction[] oldEntries = entries;
        int[] oldHashes = hashes;
        entries = new Instruction[oldEntries.length * 4];
        hashes = new int[entries.length];
        for (int old = 0; old < oldEntries.length; old++) {
            if (oldEntries[old] != null) {
                int slot = oldHashes[old] & (entries.length - 1);
                while (entries[slot] != null) {
                    slot = (slot + 1) & (entries.length - 1);
                }
                entries[slot] = oldEntries[old];
                hashes[slot] = oldHashes[old];
            }
        }
    }

    /** The order of the operands takes no part, so that commuted instructions meet. */
    private static int hash(Instruction instruction) {
        long hash = (long) instruction.operation().ordinal() << Short.SIZE
                ^ instruction.opcode().id();
        hash += instruction.isPhi() ? (long) instruction.block().id() << Integer.SIZE : 0;
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (!Operand.isVirtualDefinition(operand)) {
                long mixed = operand * 0x9E3779B97F4A7C15L;
                hash += mixed ^ mixed >>> 29;
            }
        }
        return (int) ((hash * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
    }

    private static boolean areEqual(Instruction first, Instruction second) {
        if (((first.flags() ^ second.flags()) & ~Flags.ALL) != 0 || (first.isPhi() && !first.isIn(second.block()))) {
            return false;
        }
        return first.computesSameAs(second) || areCommuted(first, second);
    }

    private static boolean areCommuted(Instruction first, Instruction second) {
        return first.opcode() == second.opcode()
                && first.operation() != Operation.TARGET
                && first.has(Property.COMMUTES)
                && first.operandCount() == 3
                && first.operand(1) == second.operand(2)
                && first.operand(2) == second.operand(1);
    }
}
