package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.MachineFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How often each block runs for one run of the entry, estimated from the probabilities of the edges.
 *
 * <p>One unit of mass enters each loop's header and flows through the loop. What comes back to the header gives the
 * number of trips; what leaves is scaled by that number, and flows on in the enclosing loop. Mass that enters an
 * irreducible loop from the side counts as entering at its header.
 */
public final class BlockFrequency {
    /** Stands for the trips of a loop that never ends. */
    private static final double MOST_TRIPS = 4096;
    /** Frequencies stay within a range in which sums and products of them still fit a {@code float}. */
    private static final double HIGHEST = 1e15;

    private static final double LOWEST = 1e-15;

    private record Exit(Edge edge, double mass) {}

    private static final class LoopFlow {
        final List<Exit> exits = new ArrayList<>();
        double entering;
        double returning;
        double trips;
    }

    private final Loops loops;
    private final LoopFlow[] flows;
    /** At first relative to the header of the block's loop. */
    private final double[] frequencies;

    private BlockFrequency(MachineFunction function) {
        loops = Loops.of(function);
        flows = new LoopFlow[loops.all().size()];
        for (int index = 0; index < flows.length; index++) {
            flows[index] = new LoopFlow();
        }
        frequencies = new double[function.blockIdLimit()];
        frequencies[function.entry().id()] = 1;
        for (Block block : loops.blocks()) {
            distribute(block);
        }
        for (Block block : loops.blocks()) {
            frequencies[block.id()] = Math.clamp(absoluteFrequency(block), LOWEST, HIGHEST);
        }
    }

    public static BlockFrequency of(MachineFunction function) {
        return function.controlFlowFact(BlockFrequency.class, BlockFrequency::new);
    }

    /** Zero for an unreachable block, and positive for all others. */
    public float frequency(Block block) {
        return block.id() < frequencies.length ? (float) frequencies[block.id()] : 0;
    }

    public float frequency(Edge edge) {
        return frequency(edge.from()) * edge.probability();
    }

    /** How often the header runs each time that the loop is entered. */
    public float trips(Loop loop) {
        return (float) flows[loop.id()].trips;
    }

    private void distribute(Block block) {
        Loop loop = loops.loopOf(block);
        if (loops.isHeader(block)) {
            frequencies[block.id()] = 1;
        }
        double total = 0;
        for (int index = 0; index < block.successorCount(); index++) {
            total += block.successorEdge(index).probability();
        }
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            double share = total > 0 ? edge.probability() / total : 1.0 / block.successorCount();
            send(edge, frequencies[block.id()] * share, loop);
        }
        while (loop != null && loop.start + loop.size - 1 == loops.indexOf(block)) {
            close(loop);
            loop = loop.parent();
        }
    }

    /** Moves mass, measured in units of the header of {@code within}, along an edge that starts in that loop. */
    private void send(Edge edge, double mass, @Nullable Loop within) {
        Block target = edge.to();
        if (within != null && target == within.header()) {
            flows[within.id()].returning += mass;
        } else if (within != null && !within.contains(target)) {
            flows[within.id()].exits.add(new Exit(edge, mass));
        } else {
            Loop entered = loops.loopOf(target);
            while (entered != null && entered != within && entered.parent() != within) {
                entered = entered.parent();
            }
            if (entered == null || entered == within) {
                frequencies[target.id()] += mass;
            } else {
                flows[entered.id()].entering += mass;
            }
        }
    }

    private void close(Loop loop) {
        LoopFlow flow = flows[loop.id()];
        flow.trips = 1 / Math.max(1 - flow.returning, 1 / MOST_TRIPS);
        double leaving = 0;
        for (Exit exit : flow.exits) {
            leaving += exit.mass;
        }
        for (Exit exit : flow.exits) {
            send(exit.edge, leaving > 0 ? flow.entering * exit.mass / leaving : 0, loop.parent());
        }
        flow.exits.clear();
    }

    /** The headers of the enclosing loops already have theirs. */
    private double absoluteFrequency(Block block) {
        Loop loop = loops.loopOf(block);
        if (loop == null || loop.header() != block) {
            return frequencies[block.id()] * unitOf(loop);
        }
        LoopFlow flow = flows[loop.id()];
        return flow.entering * flow.trips * unitOf(loop.parent());
    }

    private double unitOf(@Nullable Loop loop) {
        return loop == null ? 1 : frequencies[loop.header().id()];
    }
}
