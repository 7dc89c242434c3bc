package dev.lathe.transform;

import static dev.lathe.mir.Operand.use;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.List;

/** Edits of the control-flow graph that keep phis right. */
public final class ControlFlowEdits {
    private ControlFlowEdits() {}

    /**
     * Removes the blocks that the entry does not reach, and tells whether there were any. One whose address is taken
     * stays, with nothing in it but {@code unreachable}.
     */
    public static boolean removeUnreachableBlocks(MachineFunction function) {
        BlockOrder order = BlockOrder.of(function);
        if (order.blocks().size() == function.blocks().size()) {
            return false;
        }
        boolean changed = false;
        List<Block> kept = new ArrayList<>(order.blocks().size());
        for (Block block : function.blocks()) {
            if (!order.isReachable(block) && !isBareLabel(block)) {
                clear(block);
                if (block.label() != null) {
                    new Builder(function).atEnd(block).emit(Operation.UNREACHABLE);
                }
                changed = true;
            }
            if (block.last() != null) {
                kept.add(block);
            }
        }
        if (kept.size() != function.blocks().size()) {
            function.setBlocks(kept);
            return true;
        }
        return changed;
    }

    private static boolean isBareLabel(Block block) {
        Instruction first = block.first();
        return block.label() != null && first != null && first.operation() == Operation.UNREACHABLE;
    }

    /**
     * Erases a block's instructions and outgoing edges. {@link #removeUnreachableBlocks} takes it out of the layout.
     */
    public static void clear(Block block) {
        block.removeSuccessors();
        for (Instruction last = block.last(); last != null; last = block.last()) {
            last.erase();
        }
    }

    /** Replaces a block's terminator by a jump along one of its edges, and removes the others. */
    public static void jumpAlong(Edge kept) {
        Block block = kept.from();
        block.swapSuccessors(0, kept.successorIndex());
        while (block.successorCount() > 1) {
            block.removeSuccessor(block.successorCount() - 1);
        }
        kept.setProbability(1);
        Instruction terminator = block.terminator();
        new Builder(block.function()).before(terminator).emit(Operation.JUMP);
        terminator.erase();
    }

    /**
     * Gives the phis of the block where {@code model} ends, for the newest edge to it, what they take from the model.
     */
    public static void copyPhiInputs(Edge model) {
        for (Instruction phi = model.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            phi.addOperand(use(phi.phiInput(model)));
        }
    }

    /** Appends a block's only successor, which has no other predecessor, to it. The successor is left empty. */
    public static void absorbSuccessor(Block block) {
        Block successor = block.successor(0);
        for (Instruction phi = successor.first(); phi != null && phi.isPhi(); phi = successor.first()) {
            phi.replaceWith(phi.register(1));
        }
        block.terminator().erase();
        block.removeSuccessors();
        for (Instruction first = successor.first(); first != null; first = successor.first()) {
            block.insert(first, null);
        }
        successor.moveSuccessorsTo(block);
    }

    /** Leads normal edges that end in one block to a new block, which jumps there. */
    public static Block join(List<Edge> edges) {
        if (edges.size() == 1) {
            return edges.getFirst().split();
        }
        Block target = edges.getFirst().to();
        MachineFunction function = target.function();
        Block joint = function.newBlock();
        Builder builder = new Builder(function).atEnd(joint);
        builder.setLocation(target.terminator().location());
        builder.jump(target);
        for (Instruction phi = target.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            phi.addOperand(use(joinInputs(phi, edges, joint)));
        }
        for (Edge edge : edges) {
            edge.redirect(joint);
        }
        return joint;
    }

    private static int joinInputs(Instruction phi, List<Edge> edges, Block joint) {
        int first = phi.phiInput(edges.getFirst());
        boolean allEqual = true;
        for (Edge edge : edges) {
            allEqual &= phi.phiInput(edge) == first;
        }
        if (allEqual) {
            return first;
        }
        Instruction merged =
                phi.copyWith(Operand.define(phi.function().registers().createLike(phi.result())));
        for (Edge edge : edges) {
            merged.addOperand(use(phi.phiInput(edge)));
        }
        joint.insert(merged, joint.last());
        return merged.result();
    }

    /** Gives each reducible loop a {@link Loop#preheader}, unless it is entered by an edge that cannot be split. */
    public static void addPreheaders(MachineFunction function) {
        List<List<Edge>> entryLists = new ArrayList<>();
        for (Loop loop : Loops.of(function).all()) {
            if (loop.isReducible() && loop.preheader() == null) {
                entryLists.add(loop.edgesToHeader(false));
            }
        }
        for (List<Edge> entries : entryLists) {
            if (canAllTakeMoves(entries)) {
                join(entries);
            }
        }
    }

    public static boolean canAllTakeMoves(List<Edge> edges) {
        for (Edge edge : edges) {
            if (!edge.canTakeMoves()) {
                return false;
            }
        }
        return true;
    }
}
