package dev.lathe.optimize;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;

/**
 * Merges blocks that follow each other, leads edges past blocks that only jump, and removes branches that have no
 * choice. It needs generic SSA. A loop keeps the blocks through which it is entered and in which its back edges meet.
 */
public final class ControlFlowSimplification {
    private static final int MOST_MERGED_EDGES = 8;

    private final BlockOrder order;
    private final RegisterTable registers;
    private final boolean[] isHeader;

    private ControlFlowSimplification(MachineFunction function) {
        order = BlockOrder.of(function);
        registers = function.registers();
        isHeader = BranchFacts.findCycleHeaders(function);
    }

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        ControlFlowEdits.removeUnreachableBlocks(function);
        ControlFlowSimplification pass = new ControlFlowSimplification(function);
        // From the end, so that a chain of empty blocks is crossed once.
        for (Block block : pass.order.blocks().reversed()) {
            pass.bypassIfEmpty(block);
            pass.simplifyBranch(block);
        }
        for (Block block : pass.order.blocks()) {
            while (pass.canAbsorb(block)) {
                ControlFlowEdits.absorbSuccessor(block);
            }
        }
        ControlFlowEdits.removeUnreachableBlocks(function);
    }

    private void bypassIfEmpty(Block block) {
        Instruction first = block.firstOrdinary();
        if (first == null
                || first.operation() != Operation.JUMP
                || block.label() != null
                || isHeader[block.id()]
                || block.predecessorCount() == 0) {
            return;
        }
        Edge onward = block.successorEdge(0);
        if (!isWorthBypassing(block, onward) || !comesOnlyByPlainEdges(block) || !phisOnlyFeed(onward)) {
            return;
        }
        while (block.predecessorCount() > 0) {
            Edge edge = block.predecessorEdge(block.predecessorCount() - 1);
            for (Instruction phi = onward.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
                Instruction source = registers.definition(phi.phiInput(onward));
                phi.addOperand(Operand.use(source.isIn(block) ? source.phiInput(edge) : phi.phiInput(onward)));
            }
            edge.redirect(onward.to());
        }
        ControlFlowEdits.clear(block);
    }

    /** A block in which several edges meet holds one copy of the moves that the next block's phis need. */
    private boolean isWorthBypassing(Block block, Edge onward) {
        if (isHeader[onward.to().id()]) {
            return order.isRetreating(onward) && block.predecessorCount() == 1;
        }
        return block.predecessorCount() == 1
                || !onward.to().hasPhis()
                || (block.hasPhis() && block.predecessorCount() <= MOST_MERGED_EDGES);
    }

    private static boolean comesOnlyByPlainEdges(Block block) {
        for (int index = 0; index < block.predecessorCount(); index++) {
            if (!block.predecessorEdge(index).canTakeMoves()
                    || !block.predecessor(index).terminator().has(Property.TERMINATOR)) {
                return false;
            }
        }
        return true;
    }

    private boolean phisOnlyFeed(Edge onward) {
        for (Instruction phi = onward.from().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            for (int use = 0; use < registers.useCount(phi.result()); use++) {
                Instruction user = registers.user(phi.result(), use);
                if (!user.isPhi() || user.useBlock(registers.useOperandIndex(phi.result(), use)) != onward.from()) {
                    return false;
                }
            }
        }
        return true;
    }

    private void simplifyBranch(Block block) {
        Instruction branch = block.last();
        if (branch == null || branch.operation() != Operation.BRANCH) {
            return;
        }
        if (isNeverReached(block.successor(1)) || haveSameEffect(block.successorEdge(0), block.successorEdge(1))) {
            ControlFlowEdits.jumpAlong(block.successorEdge(0));
        } else if (isNeverReached(block.successor(0))) {
            ControlFlowEdits.jumpAlong(block.successorEdge(1));
        }
    }

    private static boolean isNeverReached(Block block) {
        Instruction first = block.first();
        return first != null && first.operation() == Operation.UNREACHABLE;
    }

    private static boolean haveSameEffect(Edge first, Edge second) {
        if (first.to() != second.to()) {
            return false;
        }
        for (Instruction phi = first.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            if (phi.phiInput(first) != phi.phiInput(second)) {
                return false;
            }
        }
        return true;
    }

    /** A cycle that has become unreachable keeps its header. */
    private boolean canAbsorb(Block block) {
        Instruction last = block.last();
        if (last == null || last.operation() != Operation.JUMP) {
            return false;
        }
        Block successor = block.successor(0);
        return successor.predecessorCount() == 1
                && successor.label() == null
                && order.indexOf(successor) > order.indexOf(block);
    }
}
