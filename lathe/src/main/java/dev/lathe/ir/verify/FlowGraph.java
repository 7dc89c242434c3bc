package dev.lathe.ir.verify;

import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.support.DominatorTree;
import dev.lathe.support.FixedList;
import org.jspecify.annotations.Nullable;

/** The edges between the blocks of a body, by block id, and what dominates what. */
public final class FlowGraph implements DominatorTree.Graph {
    private final IrInstruction[] terminators;
    private final int[] firstPredecessor;
    private final int[] predecessors;
    private final boolean[] landingPads;
    /** For each block, how many edges enter it from reachable blocks that it does not dominate; filled on demand. */
    private int @Nullable [] entranceCounts;

    private final DominatorTree dominators;

    public FlowGraph(FixedList<IrBlock> blocks) {
        int count = blocks.size();
        terminators = new IrInstruction[count];
        landingPads = new boolean[count];
        firstPredecessor = new int[count + 1];
        for (int block = 0; block < count; block++) {
            terminators[block] = blocks.get(block).terminator();
            landingPads[block] = startsWithLandingPad(blocks.get(block).instructions());
            for (int index = 0; index < successorCount(block); index++) {
                firstPredecessor[successor(block, index)]++;
            }
        }
        // Each entry first becomes the end of its range, and then moves to the start as the range is filled.
        for (int block = 0; block < count; block++) {
            firstPredecessor[block + 1] += firstPredecessor[block];
        }
        predecessors = new int[firstPredecessor[count]];
        for (int block = 0; block < count; block++) {
            for (int index = 0; index < successorCount(block); index++) {
                predecessors[--firstPredecessor[successor(block, index)]] = block;
            }
        }
        dominators = DominatorTree.of(this, count, 0);
    }

    @Override
    public int successorCount(int block) {
        return terminators[block].blockCount();
    }

    @Override
    public int successor(int block, int index) {
        return terminators[block].block(index).id();
    }

    private static boolean startsWithLandingPad(FixedList<IrInstruction> instructions) {
        int index = 0;
        while (instructions.get(index).opcode() == IrOpcode.PHI) {
            index++;
        }
        return instructions.get(index).opcode() == IrOpcode.LANDINGPAD;
    }

    public DominatorTree dominators() {
        return dominators;
    }

    boolean isLandingPad(int block) {
        return landingPads[block];
    }

    /** Parallel edges count one by one. */
    @Override
    public int predecessorCount(int block) {
        return firstPredecessor[block + 1] - firstPredecessor[block];
    }

    @Override
    public int predecessor(int block, int index) {
        return predecessors[firstPredecessor[block] + index];
    }

    boolean isReachable(int block) {
        return dominators.contains(block);
    }

    boolean dominates(int dominator, int block) {
        return dominators.dominates(dominator, block);
    }

    /** Whether every path to the block takes the edge. */
    boolean edgeDominates(int from, int to, int block) {
        return dominates(to, block) && isReachable(from) && !dominates(to, from) && entranceCount(to) == 1;
    }

    private int entranceCount(int block) {
        if (entranceCounts == null) {
            entranceCounts = new int[landingPads.length];
        }
        if (entranceCounts[block] == 0) {
            for (int index = 0; index < predecessorCount(block); index++) {
                int from = predecessor(block, index);
                entranceCounts[block] += isReachable(from) && !dominates(block, from) ? 1 : 0;
            }
        }
        return entranceCounts[block];
    }
}
