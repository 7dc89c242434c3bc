package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;

/**
 * The places between blocks at which a region decides whether a variable is in its register.
 *
 * <p>The end of a block and the start of its successor are the same junction unless the edge is critical and normal: on
 * other edges a move either does as well inside a block, or is dear or impossible. A critical edge links two junctions,
 * just as a block links the one at its start to the one at its end. The links are numbered: first the blocks, then those
 * edges.
 */
final class Junctions {
    private final Timeline timeline;
    /** A forest over the starts and ends of blocks; a junction is named by its root. */
    private final int[] parents;

    private final int linkCount;
    /** For each link, the block and the junction at either end, and what a move there costs. */
    private final int[] fromBlocks;

    private final int[] toBlocks;
    private final int[] entries;
    private final int[] exits;
    private final float[] costs;

    private final int[] firstLinks;
    private final int[] links;

    Junctions(Timeline timeline) {
        this.timeline = timeline;
        int blocks = timeline.blockCount();
        parents = new int[2 * blocks];
        for (int side = 0; side < parents.length; side++) {
            parents[side] = side;
        }
        fromBlocks = new int[blocks + timeline.edgeLimit()];
        toBlocks = new int[fromBlocks.length];
        costs = new float[fromBlocks.length];
        int count = blocks;
        for (int block = 0; block < blocks; block++) {
            describe(block, block, block, timeline.cost(block));
            count = visitSuccessors(block, count);
        }
        linkCount = count;
        entries = new int[count];
        exits = new int[count];
        firstLinks = new int[parents.length + 1];
        links = new int[2 * count];
        listLinks();
    }

    private void describe(int link, int fromBlock, int toBlock, float cost) {
        fromBlocks[link] = fromBlock;
        toBlocks[link] = toBlock;
        costs[link] = cost;
    }

    private int visitSuccessors(int block, int firstFreeLink) {
        int link = firstFreeLink;
        Block from = timeline.block(block);
        for (int index = 0; index < from.successorCount(); index++) {
            Edge edge = from.successorEdge(index);
            int successor = timeline.indexOf(edge.to());
            if (edge.isCritical() && edge.canTakeMoves()) {
                describe(link++, block, successor, timeline.cost(edge));
            } else {
                int first = atEnd(block);
                int second = atStart(successor);
                parents[Math.max(first, second)] = Math.min(first, second);
            }
        }
        return link;
    }

    private void listLinks() {
        for (int link = 0; link < linkCount; link++) {
            entries[link] = isBlock(link) ? atStart(link) : atEnd(fromBlocks[link]);
            exits[link] = isBlock(link) ? atEnd(link) : atStart(toBlocks[link]);
            firstLinks[entries[link]]++;
            firstLinks[exits[link]]++;
        }
        for (int junction = 1; junction < firstLinks.length; junction++) {
            firstLinks[junction] += firstLinks[junction - 1];
        }
        for (int link = linkCount - 1; link >= 0; link--) {
            links[--firstLinks[entries[link]]] = link;
            links[--firstLinks[exits[link]]] = link;
        }
    }

    private int atStart(int block) {
        return find(2 * block);
    }

    private int atEnd(int block) {
        return find(2 * block + 1);
    }

    private int find(int side) {
        int root = side;
        while (parents[root] != root) {
            parents[root] = parents[parents[root]];
            root = parents[root];
        }
        return root;
    }

    int limit() {
        return parents.length;
    }

    int linkCount() {
        return linkCount;
    }

    boolean isBlock(int link) {
        return link < timeline.blockCount();
    }

    int fromBlock(int link) {
        return fromBlocks[link];
    }

    int toBlock(int link) {
        return toBlocks[link];
    }

    float cost(int link) {
        return costs[link];
    }

    /** The junction by which control enters a link. */
    int entry(int link) {
        return entries[link];
    }

    int exit(int link) {
        return exits[link];
    }

    int degree(int junction) {
        return firstLinks[junction + 1] - firstLinks[junction];
    }

    int link(int junction, int index) {
        return links[firstLinks[junction] + index];
    }
}
