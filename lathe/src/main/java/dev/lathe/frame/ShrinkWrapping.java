package dev.lathe.frame;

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
 * opens that block, and an epilogue stands before each return in the part and on each edge that leaves it.
 *
 * <pre>
 * if (p == null) return 0;    // no frame
 * return 1 + visit(p);        // prologue, call, epilogue
 * </pre>
 */
final class ShrinkWrapping {
    /** Each place that the part is left for costs an epilogue. */
    private static final int CONTINUATION_LIMIT = 2;

    /**
     * Where the frame exists.
     *
     * @param exits the returns, tail calls and jumps that an epilogue must precede
     */
    record Region(Block start, List<Instruction> exits) {}

    private final MachineFunction function;
    private final Dominators dominators;

    private ShrinkWrapping(MachineFunction function) {
        this.function = function;
        this.dominators = Dominators.of(function);
    }

    /** The region, after adding blocks for the epilogues on its edges; null if it is best the whole function. */
    static @Nullable Region find(MachineFunction function, FrameUsage usage) {
        if (usage.needsFrame(function.entry()) || function.blocks().size() == 1) {
            return null;
        }
        ShrinkWrapping wrapping = new ShrinkWrapping(function);
        Block start = wrapping.start(usage);
        return start == null ? null : wrapping.regionFrom(start, usage);
    }

    private @Nullable Block start(FrameUsage usage) {
        Block start = null;
        for (Block block : BlockOrder.of(function).blocks()) {
            if (usage.needsFrame(block)) {
                start = start == null ? block : dominators.commonDominator(start, block);
            }
        }
        Loops loops = Loops.of(function);
        while (start != null && (loops.depth(start) > 0 || start.label() != null || start.isLandingPad())) {
            start = dominators.immediateDominator(start);
        }
        return start == function.entry() || start == null || isOnCycle(start) ? null : start;
    }

    /** Loops do not show the cycles that have several entries. */
    private boolean isOnCycle(Block start) {
        BitSet seen = new BitSet();
        Deque<Block> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty() && !seen.get(start.id())) {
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

    private @Nullable Region regionFrom(Block start, FrameUsage usage) {
        Map<Block, List<Edge>> leaving = new LinkedHashMap<>();
        for (Block block : BlockOrder.of(function).blocks()) {
            for (int index = 0; index < block.successorCount() && dominators.dominates(start, block); index++) {
                Edge edge = block.successorEdge(index);
                if (!dominators.dominates(start, edge.to())) {
                    leaving.computeIfAbsent(edge.to(), _ -> new ArrayList<>()).add(edge);
                    if (!edge.canTakeMoves() || leaving.size() > CONTINUATION_LIMIT) {
                        return null;
                    }
                }
            }
        }
        List<Instruction> exits = new ArrayList<>();
        for (Instruction exit : usage.exits()) {
            if (dominators.dominates(start, exit.block())) {
                exits.add(exit);
            }
        }
        for (List<Edge> edges : leaving.values()) {
            exits.add(gather(edges));
        }
        return new Region(start, exits);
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
