package dev.lathe.simt;

import static dev.lathe.mir.MachineType.I1;

import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link Structurizer}'s flow blocks. While it sweeps, one has no terminator and any number of successors,
 * each with a <i>guard</i>: a boolean that holds in the threads that go there. In the end at most two are left.
 */
final class Flows {
    private static final float REPEAT_PROBABILITY = 0.875f;

    private final MachineFunction function;
    private final Builder builder;
    private final SsaRepair repair;
    private final List<Block> blocks = new ArrayList<>();
    private final IdentityHashMap<Edge, Integer> guards = new IdentityHashMap<>();
    private final List<Instruction> guardPhis = new ArrayList<>();
    private final List<ElseValues.Choice> choices = new ArrayList<>();
    private final IntPredicate isPerLane;
    private final int firstFlowId;

    Flows(MachineFunction function, IntPredicate isPerLane) {
        this.function = function;
        this.isPerLane = isPerLane;
        builder = new Builder(function);
        firstFlowId = function.blockIdLimit();
        repair = new SsaRepair(function, isPerLane, firstFlowId);
    }

    /**
     * Leads edges to a new block, which has an edge to each of their targets.
     *
     * @param next the target that becomes its first successor
     * @param dominator a branch that all the edges' sources lie behind, if one is known
     */
    Block add(List<Edge> edges, Block next, @Nullable Block dominator) {
        Set<Block> targets = new LinkedHashSet<>(List.of(next));
        Map<Block, List<Edge>> bySource = new LinkedHashMap<>();
        for (Edge edge : edges) {
            targets.add(edge.to());
            bySource.computeIfAbsent(edge.from(), _ -> new ArrayList<>()).add(edge);
        }
        Block flow = function.newBlock();
        blocks.add(flow);
        for (Block target : targets) {
            repair.detachPhis(target);
            Edge onward = flow.addSuccessor(target, 1f / targets.size());
            Edge deciding = onlyEdgeTo(target, edges);
            if (deciding != null && deciding.from() == dominator) {
                guards.put(onward, guardOf(deciding));
                if (target == next) {
                    choices.add(new ElseValues.Choice(deciding.from(), flow));
                }
            } else {
                guards.put(onward, mergeGuards(flow, target, bySource.values()));
            }
        }
        for (List<Edge> group : bySource.values()) {
            reroute(group, flow);
        }
        return flow;
    }

    private static @Nullable Edge onlyEdgeTo(Block target, List<Edge> edges) {
        List<Edge> found = edges.stream().filter(edge -> edge.to() == target).toList();
        return found.size() == 1 ? found.getFirst() : null;
    }

    private int mergeGuards(Block flow, Block target, Collection<List<Edge>> groups) {
        Instruction phi = builder.phi(flow, I1);
        for (List<Edge> group : groups) {
            Edge edge = onlyEdgeTo(target, group);
            int guard = edge == null || group.size() == 1 ? builder.truth(I1, edge != null) : guardOf(edge);
            phi.addOperand(Operand.use(guard));
        }
        guardPhis.add(phi);
        return phi.result();
    }

    private int guardOf(Edge edge) {
        Integer guard = guards.get(edge);
        if (guard != null) {
            return guard;
        }
        Instruction branch = edge.from().terminator();
        return edge.successorIndex() == 0
                ? branch.register(0)
                : builder.before(branch).not(branch.register(0));
    }

    /** The edges of one block become one. The flow's phis already have an input for it. */
    private void reroute(List<Edge> group, Block flow) {
        Edge kept = group.getFirst();
        Block source = kept.from();
        if (source.id() < firstFlowId && group.size() > 1) {
            ControlFlowEdits.jumpAlong(kept);
        } else {
            for (Edge other : group.subList(1, group.size())) {
                source.removeSuccessor(other.successorIndex());
            }
        }
        kept.redirect(flow);
    }

    /** Gives the flow blocks their terminators, and restores SSA. */
    void finish() {
        Loops loops = Loops.of(function);
        for (Block flow : blocks) {
            builder.atEnd(flow);
            if (flow.successorCount() == 1) {
                builder.emit(Operation.JUMP);
                continue;
            }
            Edge first = flow.successorEdge(0);
            builder.emit(Operation.BRANCH, Operand.use(guardOf(first)));
            first.setProbability(loops.depth(flow) > loops.depth(flow.successor(1)) ? REPEAT_PROBABILITY : 0.5f);
            flow.successorEdge(1).setProbability(1 - first.probability());
        }
        for (Instruction phi : guardPhis.reversed()) {
            if (phi.isDead()) {
                phi.erase();
            }
        }
        repair.finish();
        choices.forEach(new ElseValues(function, isPerLane)::shorten);
    }
}
