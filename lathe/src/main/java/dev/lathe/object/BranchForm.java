package dev.lathe.object;

import org.jspecify.annotations.Nullable;

/**
 * One encoding of a branch: an opcode, then the distance from the end of the instruction to its target.
 *
 * @param opcode its bytes, the first lowest
 * @param longer the form that it grows into if the target is out of reach, or not known in the fragment
 */
public record BranchForm(
        long opcode,
        int opcodeSize,
        FixupKind distance,
        @Nullable BranchForm longer) {
    int size() {
        return opcodeSize + distance.size();
    }
}
