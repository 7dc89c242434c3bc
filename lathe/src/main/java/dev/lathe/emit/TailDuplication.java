package dev.lathe.emit;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a jump, once the blocks are in order, by a copy of the block that it leads to, where that block is a short
 * return, a short way to another jump, a short test that can fall through from here, or an interpreter's dispatch. Each
 * handler of an interpreter then has an indirect jump of its own, which a processor predicts far better than a shared
 * one.
 */
final class TailDuplication {
    /** In instructions, the terminator included. */
    private static final int LONGEST_COPY = 2;

    private static final int LONGEST_HOT_COPY = 4;
    private static final int LONGEST_DISPATCH = 20;
    /** A block that runs this often for each call of its function is hot. */
    private static final float HOT = 4;
    /** Each copy of a dispatch has an edge to every handler, so their number must be bounded. */
    private static final int MOST_NEW_EDGES = 1 << 17;

    private TailDuplication() {}

    static void run(PassContext context, BlockFrequency frequencies) {
        // Handlers often reach the dispatch through a shared block, which only the first round turns into one.
        if (duplicate(context, frequencies) > 0) {
            duplicate(context, frequencies);
        }
    }

    /** Gives the number of edges that copies of dispatches have added. */
    private static int duplicate(PassContext context, BlockFrequency frequencies) {
        List<Block> blocks = context.function().blocks();
        @Nullable Block[] followers = new Block[context.function().blockIdLimit()];
        for (int position = 1; position < blocks.size(); position++) {
            followers[blocks.get(position - 1).id()] = blocks.get(position);
        }
        int newEdges = 0;
        boolean orphaned = false;
        for (int position = 0; position < blocks.size() && newEdges < MOST_NEW_EDGES; position++) {
            Block block = blocks.get(position);
            if (block.terminator().operation() != Operation.JUMP) {
                continue;
            }
            Block next = followers[block.id()];
            Block target = block.successor(0);
            boolean isHot = frequencies.frequency(block) >= HOT;
            boolean savesJump = target != next && target != block && !runsOn(target, followers[target.id()]);
            if ((savesJump || isDispatch(target)) && isCopyable(target, lengthLimit(context, target, next, isHot))) {
                copy(target, block);
                newEdges += target.successorCount() > 2 ? target.successorCount() : 0;
                orphaned |= target.predecessorCount() == 0;
                context.statistics().count("layout.duplicated-tails");
            }
        }
        if (orphaned) {
            ControlFlowEdits.removeUnreachableBlocks(context.function());
        }
        return newEdges;
    }

    private static boolean runsOn(Block block, @Nullable Block next) {
        return block.terminator().operation() == Operation.JUMP && block.successor(0) == next;
    }

    private static int lengthLimit(PassContext context, Block target, @Nullable Block next, boolean isHot) {
        Instruction terminator = target.terminator();
        if (terminator.has(Property.RETURNS)) {
            return LONGEST_COPY;
        }
        if (terminator.operation() == Operation.JUMP) {
            return isHot ? LONGEST_HOT_COPY : LONGEST_COPY;
        }
        if (context.target().emitter().isConditionalBranch(terminator)) {
            boolean fallsThrough = target.successor(0) == next || target.successor(1) == next;
            return !fallsThrough ? 0 : isHot ? LONGEST_HOT_COPY : LONGEST_COPY;
        }
        return isDispatch(target) ? LONGEST_DISPATCH : 0;
    }

    private static boolean isDispatch(Block block) {
        return block.successorCount() > 0 && block.successorEdge(0).kind() == Edge.Kind.INDIRECT;
    }

    private static boolean isCopyable(Block block, int lengthLimit) {
        int length = 0;
        for (Instruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            if (++length > lengthLimit
                    || instruction.has(Property.CALLS)
                    || instruction.operation() == Operation.INLINE_ASSEMBLY) {
                return false;
            }
        }
        return true;
    }

    private static void copy(Block source, Block destination) {
        destination.terminator().erase();
        destination.removeSuccessors();
        for (Instruction instruction = source.first(); instruction != null; instruction = instruction.next()) {
            destination.insert(instruction.copyWith(instruction.operands()), null);
        }
        for (int index = 0; index < source.successorCount(); index++) {
            Edge edge = source.successorEdge(index);
            destination.addSuccessor(edge.to(), edge.probability(), edge.kind());
        }
    }
}
