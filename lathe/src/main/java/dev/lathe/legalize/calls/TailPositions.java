package dev.lathe.legalize.calls;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls in tail position, and clears away what follows those that become jumps.
 *
 * <p>A call is in tail position if only a return follows it, in its own block or in the one it jumps to.
 */
final class TailPositions {
    private final MachineFunction function;
    private boolean leftBlocksEmpty;

    TailPositions(MachineFunction function) {
        this.function = function;
    }

    /** Whether calls that need not become jumps may. */
    static boolean allowsJumps(PassContext context) {
        return context.optimizes()
                && !context.function().frame().needs(Frame.Need.RETURNS_TWICE)
                && !context.function().attributes().value("disable-tail-calls").equals("true");
    }

    /** Whether no callee can know an address in this frame, so that even an unmarked call may become a jump. */
    static boolean isFramePrivate(MachineFunction function) {
        if (function.frame().needs(Frame.Need.DYNAMIC_SIZE) || function.frame().needs(Frame.Need.FRAME_POINTER)) {
            return false;
        }
        if (function.frame().objects().isEmpty()) {
            return true;
        }
        for (Instruction leaf : function.leaves()) {
            if (leaf.operation() == Operation.FRAME_ADDRESS
                    && function.registers().useCount(leaf.result()) > 0) {
                return false;
            }
        }
        return true;
    }

    static @Nullable Instruction returnAfter(Instruction call) {
        Instruction next = firstThatMatters(call.next());
        if (next != null && next.operation() == Operation.JUMP) {
            next = firstThatMatters(call.block().successor(0).firstOrdinary());
        }
        return next != null && next.operation() == Operation.RETURN ? next : null;
    }

    private static @Nullable Instruction firstThatMatters(@Nullable Instruction start) {
        Instruction cursor = start;
        while (cursor != null && (cursor.operation() == Operation.LIFETIME_END || cursor.isDead())) {
            cursor = cursor.next();
        }
        return cursor;
    }

    /** The value that an operand of the return has when control comes from the call. */
    static int returnedAfter(Instruction call, Instruction exit, int index) {
        Instruction source = exit.source(index);
        boolean dependsOnWay = source.isPhi() && source.isIn(exit.block()) && !call.isIn(exit.block());
        return dependsOnWay ? source.phiInput(call.block().successorEdge(0)) : exit.register(index);
    }

    void removeWhatFollows(Instruction call) {
        Block block = call.block();
        if (block.successorCount() > 0) {
            Block next = block.successor(0);
            block.removeSuccessors();
            if (next.predecessorCount() == 0) {
                eraseAfter(next, null);
                leftBlocksEmpty = true;
            }
        }
        eraseAfter(block, call);
    }

    private static void eraseAfter(Block block, @Nullable Instruction kept) {
        while (block.last() != kept) {
            block.terminator().erase();
        }
    }

    /** Drops the blocks that only tail calls led to, unless their address is taken. */
    void removeEmptyBlocks() {
        if (!leftBlocksEmpty) {
            return;
        }
        List<Block> kept = new ArrayList<>();
        for (Block block : function.blocks()) {
            if (block.first() == null && block.label() != null) {
                new Builder(function).atEnd(block).emit(Operation.UNREACHABLE);
            }
            if (block.first() != null) {
                kept.add(block);
            }
        }
        function.setBlocks(kept);
    }
}
