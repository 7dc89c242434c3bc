package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.support.DominatorTree;
import dev.lathe.support.FixedList;
import org.jspecify.annotations.Nullable;

/**
 * Which blocks lie on every path from the entry to which. A block dominates itself; an unreachable block neither
 * dominates nor is dominated.
 */
public final class Dominators {
    private final Block[] blocksById;
    private final DominatorTree tree;
    private final FixedList<Block> preorder;

    private Dominators(MachineFunction function) {
        blocksById = new Block[function.blockIdLimit()];
        for (Block block : function.blocks()) {
            blocksById[block.id()] = block;
        }
        tree = DominatorTree.of(
                new ForwardGraph(), blocksById.length, function.entry().id());
        int[] ids = tree.preorder();
        Block[] blocks = new Block[ids.length];
        for (int index = 0; index < ids.length; index++) {
            blocks[index] = blocksById[ids[index]];
        }
        preorder = FixedList.of(blocks);
    }

    public static Dominators of(MachineFunction function) {
        return function.controlFlowFact(Dominators.class, Dominators::new);
    }

    public boolean isReachable(Block block) {
        return tree.contains(block.id());
    }

    /** Null for the entry and for unreachable blocks. */
    public @Nullable Block immediateDominator(Block block) {
        int parent = tree.parent(block.id());
        return parent == DominatorTree.NONE ? null : blocksById[parent];
    }

    public boolean dominates(Block dominator, Block block) {
        return tree.dominates(dominator.id(), block.id());
    }

    /** Whether {@code earlier} has always run when another instruction is reached. A floating leaf always has. */
    public boolean dominates(Instruction earlier, Instruction later) {
        if (!earlier.isPlaced()) {
            return true;
        }
        return earlier.isIn(later.block()) ? earlier.comesBefore(later) : dominates(earlier.block(), later.block());
    }

    /** The last block that dominates two reachable blocks. */
    public Block commonDominator(Block first, Block second) {
        return blocksById[tree.commonDominator(first.id(), second.id())];
    }

    /** How many other blocks dominate a reachable block. */
    public int depth(Block block) {
        return tree.depth(block.id());
    }

    /**
     * The reachable blocks, each directly followed by those that it dominates. Siblings are in reverse postorder, so
     * in a reducible function a block also comes after all predecessors that it does not dominate.
     */
    public FixedList<Block> preorder() {
        return preorder;
    }

    /** The position of a reachable block in {@link #preorder}. */
    public int indexOf(Block block) {
        return tree.position(block.id());
    }

    /** How many blocks a reachable block dominates, itself included. */
    public int dominatedCount(Block block) {
        return tree.size(block.id());
    }

    private final class ForwardGraph implements DominatorTree.Graph {
        @Override
        public int successorCount(int node) {
            return blocksById[node].successorCount();
        }

        @Override
        public int successor(int node, int index) {
            return blocksById[node].successor(index).id();
        }

        @Override
        public int predecessorCount(int node) {
            return blocksById[node].predecessorCount();
        }

        @Override
        public int predecessor(int node, int index) {
            return blocksById[node].predecessor(index).id();
        }
    }
}
