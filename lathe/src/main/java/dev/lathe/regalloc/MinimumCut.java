package dev.lathe.regalloc;

import dev.lathe.support.IntList;
import java.util.Arrays;

/**
 * Chooses the set of nodes with the greatest gain, where each node has a gain or a loss of its own, and each arc a cost
 * that is paid if it leads from a chosen node to another.
 *
 * <p>Gains flow along the arcs to the nearest losses, which cancel them. What is left over is the answer, and the nodes
 * that it can still reach are the smallest set that achieves it. Nodes are only looked at when the flow gets there, so a
 * small region in a large function costs little.
 */
final class MinimumCut {
    /** The graph, which is asked for a node's arcs and losses when they are first needed. */
    interface Graph {
        void expand(int node);
    }

    private static final int NONE = -1;

    private final float[] gains;
    private final int[] firstArcs;
    private final boolean[] isKnown;
    private final boolean[] isExpanded;
    private final boolean[] isChosen;
    private final int[] searches;
    private final int[] arrivals;
    private final int[] frontier;
    private final IntList known = new IntList();

    /** An arc and its reverse differ in the lowest bit. */
    private int[] targets = new int[64];

    private int[] nextArcs = new int[64];
    private float[] capacities = new float[64];
    private int arcCount;
    private int search;
    private long work;

    MinimumCut(int nodeLimit) {
        gains = new float[nodeLimit];
        firstArcs = new int[nodeLimit];
        isKnown = new boolean[nodeLimit];
        isExpanded = new boolean[nodeLimit];
        isChosen = new boolean[nodeLimit];
        searches = new int[nodeLimit];
        arrivals = new int[nodeLimit];
        frontier = new int[nodeLimit];
    }

    /** The steps taken so far, over all problems. */
    long work() {
        return work;
    }

    void clear() {
        while (!known.isEmpty()) {
            int node = known.removeLast();
            isKnown[node] = false;
            isExpanded[node] = false;
            isChosen[node] = false;
        }
        arcCount = 0;
    }

    private void meet(int node) {
        work++;
        if (!isKnown[node]) {
            isKnown[node] = true;
            gains[node] = 0;
            firstArcs[node] = NONE;
            known.add(node);
        }
    }

    /** Gains must be added before solving; losses, which are negative and may be infinite, also while expanding. */
    void addGain(int node, float gain) {
        meet(node);
        gains[node] += gain;
    }

    boolean isForbidden(int node) {
        return gains[node] == Float.NEGATIVE_INFINITY;
    }

    void addArcs(int from, int to, float forwardCost, float backwardCost) {
        if (from == to) {
            return;
        }
        if (arcCount == targets.length) {
            targets = Arrays.copyOf(targets, arcCount * 2);
            nextArcs = Arrays.copyOf(nextArcs, arcCount * 2);
            capacities = Arrays.copyOf(capacities, arcCount * 2);
        }
        addArc(from, to, forwardCost);
        addArc(to, from, backwardCost);
    }

    private void addArc(int from, int to, float cost) {
        meet(from);
        targets[arcCount] = to;
        capacities[arcCount] = cost;
        nextArcs[arcCount] = firstArcs[from];
        firstArcs[from] = arcCount++;
    }

    /** The greatest gain; or 0 as soon as it is clear that it is at most {@code toBeat}, or the work reaches its limit. */
    float solve(Graph graph, float toBeat, long workLimit) {
        int sources = known.size();
        double ceiling = 0;
        for (int index = 0; index < sources; index++) {
            ceiling += Math.max(gains[known.get(index)], 0);
        }
        for (int index = 0; index < sources && ceiling > toBeat; index++) {
            int node = known.get(index);
            if (gains[node] > 0) {
                ceiling -= gains[node];
                expand(graph, node);
                ceiling += Math.max(gains[node], 0);
            }
        }
        for (int index = 0; index < sources; index++) {
            int source = known.get(index);
            while (gains[source] > 0 && !isChosen[source]) {
                if (ceiling <= toBeat || work >= workLimit) {
                    return 0;
                }
                ceiling -= drain(graph, source);
            }
        }
        float total = 0;
        for (int index = 0; index < sources; index++) {
            total += isChosen[known.get(index)] ? gains[known.get(index)] : 0;
        }
        return total > toBeat ? total : 0;
    }

    private void expand(Graph graph, int node) {
        if (!isExpanded[node]) {
            isExpanded[node] = true;
            graph.expand(node);
        }
    }

    /** Sends a source's gain to the losses in reach, nearest first, and gives the amount. If none is in reach, chooses all that is. */
    private float drain(Graph graph, int source) {
        search++;
        searches[source] = search;
        frontier[0] = source;
        int size = 1;
        float sent = 0;
        boolean hasMetLoss = false;
        for (int next = 0; next < size; next++) {
            int node = frontier[next];
            if (gains[node] >= 0) {
                expand(graph, node);
            }
            if (gains[node] < 0) {
                hasMetLoss = true;
                sent += push(source, node);
                if (gains[source] <= 0) {
                    return sent;
                }
                // An arc on the way is used up. The next search may find a way around it.
                if (gains[node] < 0) {
                    continue;
                }
            }
            for (int arc = firstArcs[node]; arc != NONE; arc = nextArcs[arc]) {
                int target = targets[arc];
                work++;
                if (capacities[arc] > 0 && searches[target] != search && !isChosen[target]) {
                    searches[target] = search;
                    arrivals[target] = arc;
                    frontier[size++] = target;
                }
            }
        }
        for (int next = 0; next < size && !hasMetLoss; next++) {
            isChosen[frontier[next]] = true;
        }
        return sent;
    }

    private float push(int source, int sink) {
        float amount = Math.min(gains[source], -gains[sink]);
        for (int node = sink; node != source; node = targets[arrivals[node] ^ 1]) {
            float capacity = capacities[arrivals[node]];
            if (capacity <= 0) {
                return 0;
            }
            amount = capacity < amount ? capacity : amount;
        }
        for (int node = sink; node != source; node = targets[arrivals[node] ^ 1]) {
            capacities[arrivals[node]] -= amount;
            capacities[arrivals[node] ^ 1] += amount;
        }
        gains[source] -= amount;
        gains[sink] += amount;
        return amount;
    }

    /** Numbers the connected groups of chosen nodes from 1, in {@code groups}, and lists the nodes in {@code members}. */
    void labelGroups(int[] groups, IntList members) {
        int group = 0;
        for (int index = 0; index < known.size(); index++) {
            int seed = known.get(index);
            if (!isChosen[seed] || groups[seed] != 0) {
                continue;
            }
            groups[seed] = ++group;
            members.add(seed);
            for (int next = members.size() - 1; next < members.size(); next++) {
                for (int arc = firstArcs[members.get(next)]; arc != NONE; arc = nextArcs[arc]) {
                    if (isChosen[targets[arc]] && groups[targets[arc]] == 0) {
                        groups[targets[arc]] = group;
                        members.add(targets[arc]);
                    }
                }
            }
        }
    }
}
