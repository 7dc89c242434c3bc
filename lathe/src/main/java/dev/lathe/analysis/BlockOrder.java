package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.MachineFunction;
import dev.lathe.support.FixedList;
import java.util.Arrays;

/** The reachable blocks in reverse postorder: each comes before its successors, except along edges that close cycles. */
public final class BlockOrder {
    private final FixedList<Block> blocks;
    /** From 1, so that 0 means unreachable. */
    private final int[] positions;
    /** When the depth-first search found each block, from 1. */
    private final int[] discovery;

    private boolean hasCycle;

    private BlockOrder(MachineFunction function) {
        positions = new int[function.blockIdLimit()];
        discovery = new int[function.blockIdLimit()];
        int total = function.blocks().size();
        Block[] finished = new Block[total];
        Block[] path = new Block[total];
        int[] visitedSuccessors = new int[total];
        int free = total;
        int found = 1;
        int depth = 0;
        path[0] = function.entry();
        discovery[path[0].id()] = found;
        while (depth >= 0) {
            Block block = path[depth];
            // The last successor is visited first, which puts the first one first in the result.
            int index = block.successorCount() - ++visitedSuccessors[depth];
            if (index < 0) {
                finished[--free] = block;
                positions[block.id()] = free + 1;
                depth--;
            } else if (discovery[block.successor(index).id()] == 0) {
                path[++depth] = block.successor(index);
                visitedSuccessors[depth] = 0;
                discovery[path[depth].id()] = ++found;
            } else {
                hasCycle |= positions[block.successor(index).id()] == 0;
            }
        }
        blocks = FixedList.of(free == 0 ? finished : Arrays.copyOfRange(finished, free, total));
        for (int index = free; free > 0 && index < total; index++) {
            positions[finished[index].id()] -= free;
        }
    }

    public static BlockOrder of(MachineFunction function) {
        return function.controlFlowFact(BlockOrder.class, BlockOrder::new);
    }

    /** The entry comes first. */
    public FixedList<Block> blocks() {
        return blocks;
    }

    /** The position in {@link #blocks}, or -1 for an unreachable block. */
    public int indexOf(Block block) {
        return block.id() < positions.length ? positions[block.id()] - 1 : -1;
    }

    boolean hasCycle() {
        return hasCycle;
    }

    public boolean isReachable(Block block) {
        return indexOf(block) >= 0;
    }

    /** Whether the edge leads to a block that is not later in the order. Every cycle has such an edge. */
    public boolean isRetreating(Edge edge) {
        return indexOf(edge.to()) <= indexOf(edge.from());
    }

    /** Whether the search found the reachable {@code block} by way of {@code ancestor}, or the two are the same. */
    boolean descendsFrom(Block block, Block ancestor) {
        return discovery[block.id()] >= discovery[ancestor.id()] && positions[block.id()] >= positions[ancestor.id()];
    }
}
