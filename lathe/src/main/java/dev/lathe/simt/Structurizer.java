package dev.lathe.simt;

import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.analysis.PostDominators;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reshapes control flow so that a wave can run it under a mask of active lanes.
 *
 * <p>It needs generic SSA in the shape that {@link #prepare} gives. Each thread still runs the same instructions in the
 * same order. Afterwards the second successor of every divergent branch, its <i>join</i>, post-dominates it: the wave
 * takes the first edge with the lanes that want it, and the others wait at the join until it gets there. A loop that
 * lanes leave one by one has a single exit, at its only latch. Branches that no divergent one leads to stay as they are.
 *
 * <p>One sweep goes through the blocks, loops kept together. An edge is <i>open</i> until the sweep reaches its target.
 * When it reaches the second target of a divergent branch, the open edges of all that the branch leads to must end
 * there. If some do not, they are all led to a new <i>flow</i> block, whose boolean phis say where each thread goes on.
 *
 * <pre>
 * a: branch %c -> b, c          a:    branch %c -> b, flow
 * b: jump -> d                  b:    jump -> flow
 * c: jump -> d            =>    flow: %g = phi [true, a], [false, b]
 *                                     branch %g -> c, d
 * </pre>
 */
public final class Structurizer {
    private final MachineFunction function;
    private final Loops loops;
    private final Flows flows;
    private final BitSet divergent = new BitSet();
    private final Set<Edge> open = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The blocks that the sweep has passed, with the flow blocks among them. */
    private final List<Block> passed = new ArrayList<>();

    /** For a branch whose region has no other entry, the flow block in which all of that ends. Later searches skip to it. */
    private final Map<Block, Block> shortcuts = new HashMap<>();

    /** For each loop, where its header is among those. */
    private final int[] loopStarts;

    private Structurizer(MachineFunction function, List<Block> divergentBlocks, IntPredicate isPerLane) {
        this.function = function;
        loops = Loops.of(function);
        loopStarts = new int[loops.all().size()];
        flows = new Flows(function, isPerLane);
        for (Block block : divergentBlocks) {
            divergent.set(block.id());
        }
        for (Block block : function.blocks()) {
            open.addAll(successorEdges(block));
        }
    }

    /** Makes the changes that uniformity must be found after: one exit, and one entry and a preheader for each loop. */
    public static void prepare(MachineFunction function) {
        ControlFlowEdits.removeUnreachableBlocks(function);
        SingleEntries.run(function);
        SingleExit.run(function);
        for (Block block : List.copyOf(function.blocks())) {
            if (block.successorCount() == 2 && block.successor(0) == block.successor(1)) {
                block.successorEdge(0).split();
            }
        }
        ControlFlowEdits.addPreheaders(function);
    }

    /**
     * Gives the divergent branches that there are afterwards.
     *
     * @param divergentBlocks those that end in a divergent branch
     * @param isPerLane tells the registers that hold a value for each lane from those that hold one for the wave. A
     *     register of the wave must not be used beyond a divergent exit of a loop that defines it
     */
    public static List<Instruction> run(MachineFunction function, List<Block> divergentBlocks, IntPredicate isPerLane) {
        return divergentBlocks.isEmpty() ? List.of() : new Structurizer(function, divergentBlocks, isPerLane).sweep();
    }

    private List<Instruction> sweep() {
        for (Block block : loops.blocks()) {
            reach(block);
            Loop innermost = loops.loopOf(block);
            if (innermost != null && innermost.header() == block) {
                loopStarts[innermost.id()] = passed.size();
            }
            passed.add(block);
            for (Loop loop = innermost; loop != null && loop.blocks().getLast() == block; loop = loop.parent()) {
                finish(loop);
            }
        }
        List<Block> branching = passed.stream()
                .filter(block -> divergent.get(block.id()) && block.successorCount() == 2)
                .toList();
        flows.finish();
        return putJoinsSecond(branching);
    }

    private void reach(Block block) {
        List<Block> waiting = new ArrayList<>();
        for (Edge edge : forwardEdgesTo(block)) {
            if (divergent.get(edge.from().id()) && !open.containsAll(successorEdges(edge.from()))) {
                waiting.add(edge.from());
            }
        }
        List<Block> region = regionOf(waiting);
        List<Edge> leaving = openEdges(region);
        if (!allLeadTo(block, leaving)) {
            Block dominator = waiting.size() == 1 && hasOneEntry(region) ? waiting.getFirst() : null;
            Block flow = addFlow(leaving, block, dominator);
            if (dominator != null) {
                shortcuts.put(dominator, flow);
            }
        }
        forwardEdgesTo(block).forEach(open::remove);
    }

    private List<Edge> forwardEdgesTo(Block block) {
        Loop loop = loops.isHeader(block) ? loops.loopOf(block) : null;
        List<Edge> edges = new ArrayList<>();
        for (int index = 0; index < block.predecessorCount(); index++) {
            if (loop == null || !loop.contains(block.predecessor(index))) {
                edges.add(block.predecessorEdge(index));
            }
        }
        return edges;
    }

    /** Lanes that have parted within a loop meet again before it repeats. */
    private void finish(Loop loop) {
        Block header = loop.header();
        List<Block> body = passed.subList(loopStarts[loop.id()], passed.size());
        List<Block> parted = new ArrayList<>();
        for (Edge edge : openEdges(body)) {
            if (divergent.get(edge.from().id())) {
                parted.add(edge.from());
            }
        }
        List<Edge> leaving = openEdges(regionOf(parted));
        if (!allLeadTo(header, leaving)) {
            leaving = openEdges(body);
        }
        boolean isPlainLatch = leaving.size() == 2
                && leaving.equals(successorEdges(leaving.getFirst().from()));
        if (!leaving.isEmpty() && !isPlainLatch) {
            addFlow(leaving, header, null);
        }
        for (int index = 0; index < header.predecessorCount(); index++) {
            open.remove(header.predecessorEdge(index));
        }
    }

    /** The given blocks, and the passed ones that they lead to, but for those that a shortcut passes. */
    private List<Block> regionOf(List<Block> starts) {
        Set<Block> seen = new LinkedHashSet<>(starts);
        List<Block> region = new ArrayList<>(seen);
        for (int next = 0; next < region.size(); next++) {
            Block end = shortcuts.get(region.get(next));
            if (end != null) {
                if (seen.add(end)) {
                    region.add(end);
                }
                continue;
            }
            for (Edge edge : successorEdges(region.get(next))) {
                if (!open.contains(edge) && seen.add(edge.to())) {
                    region.add(edge.to());
                }
            }
        }
        return region;
    }

    private boolean hasOneEntry(List<Block> region) {
        Set<Block> members = new HashSet<>(region);
        Set<Block> behindShortcuts =
                new HashSet<>(region.stream().map(shortcuts::get).toList());
        for (Block block : region.subList(1, region.size())) {
            for (int index = 0; !behindShortcuts.contains(block) && index < block.predecessorCount(); index++) {
                if (!members.contains(block.predecessor(index))) {
                    return false;
                }
            }
        }
        return true;
    }

    private List<Edge> openEdges(List<Block> blocks) {
        List<Edge> edges = new ArrayList<>();
        for (Block block : blocks) {
            for (Edge edge : successorEdges(block)) {
                if (open.contains(edge)) {
                    edges.add(edge);
                }
            }
        }
        return edges;
    }

    private static boolean allLeadTo(Block target, List<Edge> edges) {
        return edges.stream().allMatch(edge -> edge.to() == target);
    }

    private Block addFlow(List<Edge> edges, Block next, @Nullable Block dominator) {
        edges.forEach(open::remove);
        Block flow = flows.add(edges, next, dominator);
        open.addAll(successorEdges(flow));
        divergent.set(flow.id(), flow.successorCount() > 1);
        passed.add(flow);
        return flow;
    }

    private List<Instruction> putJoinsSecond(List<Block> blocks) {
        PostDominators postDominators = PostDominators.of(function);
        Builder builder = new Builder(function);
        List<Instruction> branches = new ArrayList<>();
        for (Block block : blocks) {
            Instruction branch = block.terminator();
            if (postDominators.immediatePostDominator(block) == block.successor(0)) {
                branch.setRegister(0, builder.before(branch).not(branch.register(0)));
                block.swapSuccessors(0, 1);
            }
            if (postDominators.immediatePostDominator(block) != block.successor(1)) {
                throw new IllegalStateException("the lanes that part at " + block + " have no join");
            }
            branches.add(branch);
        }
        return branches;
    }

    static List<Edge> successorEdges(Block block) {
        List<Edge> edges = new ArrayList<>(block.successorCount());
        for (int index = 0; index < block.successorCount(); index++) {
            edges.add(block.successorEdge(index));
        }
        return edges;
    }
}
