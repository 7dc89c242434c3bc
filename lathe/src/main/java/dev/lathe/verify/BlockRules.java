package dev.lathe.verify;

import static dev.lathe.verify.Violation.require;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import java.util.BitSet;

/** Blocks are complete and in order, edges agree with terminators and phis, and condition flags stay in their block. */
final class BlockRules {
    private BlockRules() {}

    static void check(MachineFunction function) {
        require(!function.blocks().isEmpty(), null, "a function needs a block");
        BitSet laidOut = new BitSet();
        for (Block block : function.blocks()) {
            if (laidOut.get(block.id()) || block.last() == null) {
                throw new Violation(null, block + " is empty, or twice in the layout");
            }
            laidOut.set(block.id());
        }
        require(function.entry().predecessorCount() == 0, function.entry().first(), "the entry has a predecessor");
        for (Block block : function.blocks()) {
            checkOrder(block);
            checkEdges(block, laidOut);
            checkTerminator(block.terminator(), block.successorCount());
            checkFlags(block);
        }
    }

    private static void checkOrder(Block block) {
        boolean inSsa = block.function().registers().isInSsa();
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            Instruction previous = cursor.previous();
            boolean followsPhis = previous == null || previous.isPhi();
            require(
                    cursor.isTerminator() == (cursor.next() == null),
                    cursor,
                    "a block must end in its only terminator");
            require(previous == null || previous.comesBefore(cursor), cursor, "order numbers must grow");
            switch (cursor.operation()) {
                case PHI -> {
                    require(followsPhis && inSsa, cursor, "phis come first in their block, and only in SSA");
                    require(
                            cursor.operandCount() == 1 + block.predecessorCount(),
                            cursor,
                            "a phi needs one input for each edge to its block");
                }
                case PARAMETERS ->
                    require(
                            !inSsa || cursor == block.function().entry().first(),
                            cursor,
                            "parameters must open the entry block");
                case LANDING_PAD -> require(followsPhis || !inSsa, cursor, "a landing pad must open its block");
                default -> {}
            }
        }
    }

    private static void checkEdges(Block block, BitSet laidOut) {
        Instruction terminator = block.terminator();
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            require(laidOut.get(edge.to().id()), terminator, "an edge leads out of the function");
            require(
                    edge.probability() >= 0 && edge.probability() <= 1.001f,
                    terminator,
                    "a probability lies between 0 and 1");
            require(
                    (edge.kind() == Edge.Kind.UNWIND) == edge.to().isLandingPad(),
                    terminator,
                    "only unwind edges may lead to a landing pad");
            require(
                    edge.kind() != Edge.Kind.INDIRECT || edge.to().label() != null,
                    terminator,
                    "an indirect edge must lead to a label");
        }
        for (int index = 0; index < block.predecessorCount(); index++) {
            require(
                    laidOut.get(block.predecessor(index).id()),
                    block.first(),
                    "an edge comes from outside the function");
        }
    }

    private static void checkTerminator(Instruction terminator, int successorCount) {
        boolean fits = switch (terminator.operation()) {
            case JUMP -> successorCount == 1;
            case BRANCH -> successorCount == 2;
            case UNREACHABLE -> successorCount == 0;
            case SWITCH ->
                successorCount > 0
                        && terminator.operandCount() % 2 == 1
                        && namesSuccessors(terminator, 2, successorCount);
            case JUMP_TABLE -> namesSuccessors(terminator, 1, successorCount);
            default ->
                terminator.has(Property.RETURNS)
                        ? successorCount == 0
                        : successorCount > 0 || !terminator.hasFlag(InstructionFlags.ENDS_BLOCK);
        };
        require(fits, terminator, "the terminator does not fit the block's successors");
    }

    private static boolean namesSuccessors(Instruction terminator, int stride, int successorCount) {
        for (int index = 2; index < terminator.operandCount(); index += stride) {
            if (!Operand.isImmediate(terminator.operand(index))
                    || Long.compareUnsigned(terminator.immediate(index), successorCount) >= 0) {
                return false;
            }
        }
        return true;
    }

    private static void checkFlags(Block block) {
        boolean written = false;
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            require(
                    written || !cursor.has(Property.READS_FLAGS),
                    cursor,
                    "condition flags are read that nothing in the block has written");
            written = !cursor.has(Property.CALLS) && (written || cursor.has(Property.WRITES_FLAGS));
        }
    }
}
