package dev.lathe.frame;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the part of a function that needs the frame, so that the paths around it run without one.
 *
 * <p>The part is all that one block dominates: the lowest block on no cycle that dominates every need. The prologue
 * opens that block, and an epilogue stands before each return in the part and on each edge that leaves it. The register
 * allocator has kept callee-saved registers out of the other blocks where it could.
 *
 * <pre>
 * if (p == null) return 0;    // no frame
 * return 1 + visit(p);        // prologue, call, epilogue
 * </pre>
 */
final class ShrinkWrapping {
    /** Each place that the part is left for costs an epilogue. */
    private static final int CONTINUATION_LIMIT = 2;

    /** A part that more of the calls of the function run through is not worth the further epilogues. */
    private static final float FREQUENCY_LIMIT = 0.9f;

    /**
     * Where the frame exists.
     *
     * @param exits the returns, tail calls and jumps that an epilogue must precede
     * @param outside the ids of the blocks that run without the frame
     */
    record Region(Block start, List<Instruction> exits, BitSet outside) {}

    private ShrinkWrapping() {}

    /** The region, after adding blocks for the epilogues on its edges; null if it is best the whole function. */
    static @Nullable Region find(MachineFunction function, FrameUsage usage) {
        Block start = usage.needsFrame(function.entry()) ? null : start(function, usage);
        if (start == null || start == function.entry()) {
            return null;
        }
        BlockFrequency frequencies = BlockFrequency.of(function);
        boolean isRare = frequencies.frequency(start) <= FREQUENCY_LIMIT * frequencies.frequency(function.entry());
        return isRare && !isOnCycle(start) ? regionFrom(start, usage) : null;
    }

    private static @Nullable Block start(MachineFunction function, FrameUsage usage) {
        Dominators dominators = Dominators.of(function);
        Block start = null;
        for (Block block : BlockOrder.of(function).blocks()) {
            if (usage.needsFrame(block)) {
                start = start == null ? block : dominators.commonDominator(start, block);
            }
        }
        while (start != null
                && start != function.entry()
                && (Loops.of(function).depth(start) > 0 || start.label() != null || start.isLandingPad())) {
            start = dominators.immediateDominator(start);
        }
        return start;
    }

    private static @Nullable Region regionFrom(Block start, FrameUsage usage) {
        Dominators dominators = Dominators.of(start.function());
        BitSet outside = new BitSet();
        Map<Block, List<Edge>> leaving = new LinkedHashMap<>();
        for (Block block : BlockOrder.of(start.function()).blocks()) {
            if (!dominators.dominates(start, block)) {
                outside.set(block.id());
            } else if (!addLeavingEdges(dominators, start, block, leaving)) {
                return null;
            }
        }
        List<Instruction> exits = new ArrayList<>();
        for (Instruction exit : usage.exits()) {
            if (!outside.get(exit.block().id())) {
                exits.add(exit);
            }
        }
        for (List<Edge> edges : leaving.values()) {
            exits.add(gather(edges));
        }
        return new Region(start, exits, outside);
    }

    /** Loops do not show the cycles that have several entries. */
    private static boolean isOnCycle(Block start) {
        BitSet seen = new BitSet();
        Deque<Block> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            for (int index = 0; index < block.successorCount(); index++) {
                Block next = block.successor(index);
                if (!seen.get(next.id())) {
                    seen.set(next.id());
                    pending.push(next);
                }
            }
        }
        return seen.get(start.id());
    }

    /** Sorts the edges by their targets, and tells whether all can have their epilogues. */
    private static boolean addLeavingEdges(
            Dominators dominators, Block start, Block block, Map<Block, List<Edge>> leaving) {
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            if (!dominators.dominates(start, edge.to())) {
                leaving.computeIfAbsent(edge.to(), _ -> new ArrayList<>()).add(edge);
                if (!edge.canTakeMoves() || leaving.size() > CONTINUATION_LIMIT) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Leads edges with one target through a new block, and gives that block's jump. */
    private static Instruction gather(List<Edge> edges) {
        Block through = edges.getFirst().split();
        for (Edge edge : edges.subList(1, edges.size())) {
            edge.redirect(through);
        }
        return through.terminator();
    }
}
