package dev.lathe.frame;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.PassContext;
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
 * opens that block, and an epilogue stands before each return in the part and on each edge that leaves it. Naming a
 * callee-saved register is a need only if {@link SavedRegisterRenaming} finds no way around it.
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
    private static final float FREQUENCY_LIMIT = 0.8f;

    /**
     * Where the frame exists.
     *
     * @param exits the returns, tail calls and jumps that an epilogue must precede
     */
    record Region(Block start, List<Instruction> exits) {}

    private final PassContext context;
    private final MachineFunction function;
    private final FrameUsage usage;
    private final Dominators dominators;

    private ShrinkWrapping(PassContext context, FrameUsage usage) {
        this.context = context;
        this.function = context.function();
        this.usage = usage;
        this.dominators = Dominators.of(function);
    }

    /** The region, after adding blocks for the epilogues on its edges; null if it is best the whole function. */
    static @Nullable Region find(PassContext context, FrameUsage usage) {
        MachineFunction function = context.function();
        if (usage.usesStack(function.entry()) || function.blocks().size() == 1) {
            return null;
        }
        ShrinkWrapping wrapping = new ShrinkWrapping(context, usage);
        Region region = wrapping.regionFrom(wrapping.start(false));
        return region != null ? region : wrapping.regionFrom(wrapping.start(true));
    }

    private @Nullable Block start(boolean coversRegisters) {
        Block start = null;
        for (Block block : BlockOrder.of(function).blocks()) {
            if (usage.usesStack(block) || (coversRegisters && usage.namesCalleeSaved(block))) {
                start = start == null ? block : dominators.commonDominator(start, block);
            }
        }
        while (start != null
                && start != function.entry()
                && (Loops.of(function).depth(start) > 0 || start.label() != null || start.isLandingPad())) {
            start = dominators.immediateDominator(start);
        }
        return start == function.entry() ? null : start;
    }

    private @Nullable Region regionFrom(@Nullable Block start) {
        if (start == null) {
            return null;
        }
        BlockFrequency frequencies = BlockFrequency.of(function);
        BitSet behind = reachableFrom(start);
        // Loops do not show the cycles that have several entries.
        if (behind.get(start.id())
                || frequencies.frequency(start) > FREQUENCY_LIMIT * frequencies.frequency(function.entry())) {
            return null;
        }
        List<Block> outside = new ArrayList<>();
        Map<Block, List<Edge>> leaving = new LinkedHashMap<>();
        for (Block block : BlockOrder.of(function).blocks()) {
            if (!dominators.dominates(start, block)) {
                outside.add(block);
            } else if (!addLeavingEdges(start, block, leaving)) {
                return null;
            }
        }
        SavedRegisterRenaming renaming = SavedRegisterRenaming.plan(context, outside, behind);
        if (renaming == null) {
            return null;
        }
        List<Instruction> jumps = new ArrayList<>();
        List<Instruction> exits = new ArrayList<>();
        for (Instruction exit : usage.exits()) {
            if (dominators.dominates(start, exit.block())) {
                exits.add(exit);
            }
        }
        for (List<Edge> edges : leaving.values()) {
            jumps.add(gather(edges));
        }
        renaming.apply(start, jumps);
        exits.addAll(jumps);
        return new Region(start, exits);
    }

    /** The ids of the blocks that one or more edges lead to. */
    private static BitSet reachableFrom(Block start) {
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
        return seen;
    }

    /** Sorts the edges by their targets, and tells whether all can have their epilogues. */
    private boolean addLeavingEdges(Block start, Block block, Map<Block, List<Edge>> leaving) {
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
