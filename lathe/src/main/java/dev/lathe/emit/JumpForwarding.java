package dev.lathe.emit;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.List;

/**
 * Leads edges past the blocks that only jump, such as split edges that the allocator found no use for. A conditional
 * branch whose successors have become one turns into a jump, and a block that only one jump leads to joins the block of
 * that jump.
 */
final class JumpForwarding {
    private JumpForwarding() {}

    static void run(PassContext context) {
        MachineFunction function = context.function();
        Block[] destinations = new Block[function.blockIdLimit()];
        for (Block block : function.blocks()) {
            for (int index = 0; index < block.successorCount(); index++) {
                Edge edge = block.successorEdge(index);
                if (edge.kind() == Edge.Kind.NORMAL && onlyJumps(edge.to())) {
                    edge.redirect(destinationOf(edge.to(), destinations));
                }
            }
            if (block.successorCount() == 2
                    && block.successor(0) == block.successor(1)
                    && context.target().emitter().isConditionalBranch(block.terminator())) {
                ControlFlowEdits.jumpAlong(block.successorEdge(0));
            }
        }
        ControlFlowEdits.removeUnreachableBlocks(function);
        joinSequences(function);
    }

    private static boolean onlyJumps(Block block) {
        Instruction first = block.first();
        while (first != null && first.operation() == Operation.UNDEFINED) {
            first = first.next();
        }
        return first != null && first.operation() == Operation.JUMP;
    }

    /** The first block from {@code start} on that does something, or some block of a cycle in which none does. */
    private static Block destinationOf(Block start, Block[] destinations) {
        List<Block> path = new ArrayList<>();
        Block block = start;
        while (destinations[block.id()] == null && onlyJumps(block)) {
            destinations[block.id()] = block;
            path.add(block);
            block = block.successor(0);
        }
        Block destination = destinations[block.id()] != null ? destinations[block.id()] : block;
        for (Block passed : path) {
            destinations[passed.id()] = destination;
        }
        return destination;
    }

    private static void joinSequences(MachineFunction function) {
        boolean changed = false;
        for (Block block : function.blocks()) {
            // Starting only at the head of a sequence moves each instruction once.
            if (block.last() == null || continuesItsPredecessor(block)) {
                continue;
            }
            while (block.successorCount() == 1 && continuesItsPredecessor(block.successor(0))) {
                ControlFlowEdits.absorbSuccessor(block);
                changed = true;
            }
        }
        if (changed) {
            ControlFlowEdits.removeUnreachableBlocks(function);
        }
    }

    private static boolean continuesItsPredecessor(Block block) {
        return block.predecessorCount() == 1
                && block.label() == null
                && block.predecessor(0).terminator().operation() == Operation.JUMP;
    }
}
