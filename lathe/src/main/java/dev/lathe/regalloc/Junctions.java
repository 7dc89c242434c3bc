package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import java.util.ArrayList;
import java.util.List;

/**
 * The places between blocks at which a region decides whether a variable is in its register.
 *
 * <p>The end of a block and the start of its successor are the same junction unless the edge is critical and normal: on
 * other edges a move either does as well inside a block, or is dear or impossible. A critical edge links two junctions,
 * just as a block links the one at its start to the one at its end.
 */
final class Junctions {
    private final Timeline timeline;
    /** The junction at the start and at the end of each block, named by one of the sides that meet there. */
    private final int[] junctions;

    private final List<Edge> edges = new ArrayList<>();
    private final int[] firstLinks;
    private final int[] links;

    Junctions(Timeline timeline) {
        this.timeline = timeline;
        int blocks = timeline.blockCount();
        junctions = new int[2 * blocks];
        for (int side = 0; side < junctions.length; side++) {
            junctions[side] = side;
        }
        for (int block = 0; block < blocks; block++) {
            joinSuccessors(block);
        }
        for (int side = 0; side < junctions.length; side++) {
            junctions[side] = find(side);
        }
        firstLinks = new int[junctions.length + 1];
        links = new int[2 * linkCount()];
        for (int link = 0; link < linkCount(); link++) {
            firstLinks[entry(link)]++;
            firstLinks[exit(link)]++;
        }
        for (int junction = 1; junction < firstLinks.length; junction++) {
            firstLinks[junction] += firstLinks[junction - 1];
        }
        for (int link = linkCount() - 1; link >= 0; link--) {
            links[--firstLinks[entry(link)]] = link;
            links[--firstLinks[exit(link)]] = link;
        }
    }

    private void joinSuccessors(int block) {
        Block from = timeline.block(block);
        for (int index = 0; index < from.successorCount(); index++) {
            Edge edge = from.successorEdge(index);
            if (edge.isCritical() && edge.canTakeMoves()) {
                edges.add(edge);
            } else {
                int first = find(2 * block + 1);
                int second = find(2 * timeline.indexOf(edge.to()));
                junctions[Math.max(first, second)] = Math.min(first, second);
            }
        }
    }

    private int find(int side) {
        int root = side;
        while (junctions[root] != root) {
            junctions[root] = junctions[junctions[root]];
            root = junctions[root];
        }
        return root;
    }

    int limit() {
        return junctions.length;
    }

    /** The links are numbered: first the blocks, then the critical edges. */
    int linkCount() {
        return timeline.blockCount() + edges.size();
    }

    boolean isBlock(int link) {
        return link < timeline.blockCount();
    }

    Edge edge(int link) {
        return edges.get(link - timeline.blockCount());
    }

    /** The junction by which control enters a link. */
    int entry(int link) {
        return junctions[
                isBlock(link) ? 2 * link : 2 * timeline.indexOf(edge(link).from()) + 1];
    }

    int exit(int link) {
        return junctions[
                isBlock(link) ? 2 * link + 1 : 2 * timeline.indexOf(edge(link).to())];
    }

    int degree(int junction) {
        return firstLinks[junction + 1] - firstLinks[junction];
    }

    int link(int junction, int index) {
        return links[firstLinks[junction] + index];
    }
}
