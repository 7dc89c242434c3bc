package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.MachineFunction;
import dev.lathe.support.DominatorTree;
import dev.lathe.support.IntList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which blocks lie on every path from which to the function's end.
 *
 * <p>The end is an imagined block that follows all blocks without successors, and one block of every endless loop.
 */
public final class PostDominators {
    private final Block[] blocksById;
    private final int end;
    private final IntList exits = new IntList();
    private final boolean[] isExit;
    private final DominatorTree tree;

    private PostDominators(MachineFunction function) {
        end = function.blockIdLimit();
        blocksById = new Block[end];
        isExit = new boolean[end];
        List<Block> reachable = BlockOrder.of(function).blocks();
        for (Block block : function.blocks()) {
            blocksById[block.id()] = block;
        }
        boolean[] reachesEnd = new boolean[end];
        for (Block block : reachable) {
            if (block.successorCount() == 0) {
                addExit(block, reachesEnd);
            }
        }
        for (Block block : reachable.reversed()) {
            if (!reachesEnd[block.id()]) {
                addExit(block, reachesEnd);
            }
        }
        tree = DominatorTree.of(new BackwardGraph(), end + 1, end);
    }

    public static PostDominators of(MachineFunction function) {
        return function.controlFlowFact(PostDominators.class, PostDominators::new);
    }

    private void addExit(Block exit, boolean[] reachesEnd) {
        exits.add(exit.id());
        isExit[exit.id()] = true;
        reachesEnd[exit.id()] = true;
        IntList pending = new IntList();
        pending.add(exit.id());
        while (!pending.isEmpty()) {
            Block block = blocksById[pending.removeLast()];
            for (int index = 0; index < block.predecessorCount(); index++) {
                int predecessor = block.predecessor(index).id();
                if (!reachesEnd[predecessor]) {
                    reachesEnd[predecessor] = true;
                    pending.add(predecessor);
                }
            }
        }
    }

    /** Null if only the end post-dominates the block. */
    public @Nullable Block immediatePostDominator(Block block) {
        return blockOf(tree.parent(block.id()));
    }

    /** A block post-dominates itself. */
    public boolean postDominates(Block postDominator, Block block) {
        return postDominator.id() < end && block.id() < end && tree.dominates(postDominator.id(), block.id());
    }

    private @Nullable Block blockOf(int node) {
        return node == DominatorTree.NONE || node == end ? null : blocksById[node];
    }

    private final class BackwardGraph implements DominatorTree.Graph {
        @Override
        public int successorCount(int node) {
            return node == end ? exits.size() : blocksById[node].predecessorCount();
        }

        @Override
        public int successor(int node, int index) {
            return node == end
                    ? exits.get(index)
                    : blocksById[node].predecessor(index).id();
        }

        @Override
        public int predecessorCount(int node) {
            return blocksById[node].successorCount() + (isExit[node] ? 1 : 0);
        }

        @Override
        public int predecessor(int node, int index) {
            Block block = blocksById[node];
            return index == block.successorCount()
                    ? end
                    : block.successor(index).id();
        }
    }
}
