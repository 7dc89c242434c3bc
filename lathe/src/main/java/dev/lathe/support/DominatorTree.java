package dev.lathe.support;

import java.util.Arrays;

/**
 * The dominator tree of any graph whose nodes are small numbers, by the simple algorithm of Lengauer and Tarjan, which
 * takes O(m log n) time on every graph.
 *
 * <p>Nodes are numbered in the tree's preorder, so dominance is a comparison of ranges. Each node also has one long
 * link to an ancestor, laid out as in a skew binary list, so a common dominator is found in O(log n) steps.
 */
public final class DominatorTree {
    public static final int NONE = -1;

    public interface Graph {
        int successorCount(int node);

        int successor(int node, int index);

        int predecessorCount(int node);

        int predecessor(int node, int index);
    }

    private final int[] parents;
    private final int[] longLinks;
    private final int[] depths;
    private final int[] positions;
    private final int[] sizes;
    private final int[] preorder;

    /** Children are ordered as in {@code rankedNodes}: the reachable nodes, each after its dominators. */
    private DominatorTree(int[] parents, int[] rankedNodes) {
        this.parents = parents;
        longLinks = new int[parents.length];
        depths = new int[parents.length];
        positions = new int[parents.length];
        sizes = new int[parents.length];
        preorder = new int[rankedNodes.length];
        Arrays.fill(positions, NONE);
        for (int rank = rankedNodes.length - 1; rank > 0; rank--) {
            int node = rankedNodes[rank];
            sizes[parents[node]] += ++sizes[node];
        }
        int root = rankedNodes[0];
        sizes[root]++;
        positions[root] = 0;
        preorder[0] = root;
        longLinks[root] = root;
        int[] placedBelow = new int[parents.length];
        for (int rank = 1; rank < rankedNodes.length; rank++) {
            int node = rankedNodes[rank];
            int parent = parents[node];
            positions[node] = positions[parent] + 1 + placedBelow[parent];
            placedBelow[parent] += sizes[node];
            preorder[positions[node]] = node;
            depths[node] = depths[parent] + 1;
            int far = longLinks[parent];
            boolean equalSpans = depths[parent] - depths[far] == depths[far] - depths[longLinks[far]];
            longLinks[node] = equalSpans ? longLinks[far] : parent;
        }
    }

    public static DominatorTree of(Graph graph, int nodeLimit, int root) {
        Search search = new Search(graph, nodeLimit, root);
        return new DominatorTree(search.immediateDominators(), search.reversePostorder());
    }

    public boolean contains(int node) {
        return node < positions.length && positions[node] != NONE;
    }

    public int parent(int node) {
        return contains(node) ? parents[node] : NONE;
    }

    public int depth(int node) {
        return depths[node];
    }

    public int position(int node) {
        return positions[node];
    }

    public int size(int node) {
        return sizes[node];
    }

    public int[] preorder() {
        return preorder;
    }

    public boolean dominates(int dominator, int node) {
        if (!contains(dominator) || !contains(node)) {
            return false;
        }
        int distance = positions[node] - positions[dominator];
        return distance >= 0 && distance < sizes[dominator];
    }

    public int commonDominator(int first, int second) {
        int node = first;
        while (!dominates(node, second)) {
            node = dominates(longLinks[node], second) ? parents[node] : longLinks[node];
        }
        return node;
    }

    /** The algorithm proper. It names each node by when a depth-first search found it, from 1. */
    private static final class Search {
        private final Graph graph;
        private final int[] numbers;
        private final int[] nodes;
        private final int[] searchParents;
        private final int[] semidominators;
        private final int[] ancestors;
        private final int[] lowest;
        private final IntList postorder;
        private final IntList path = new IntList();
        private int count;

        Search(Graph graph, int nodeLimit, int root) {
            this.graph = graph;
            numbers = new int[nodeLimit];
            nodes = new int[nodeLimit + 1];
            searchParents = new int[nodeLimit + 1];
            semidominators = new int[nodeLimit + 1];
            ancestors = new int[nodeLimit + 1];
            lowest = new int[nodeLimit + 1];
            postorder = new IntList(nodeLimit);
            int[] visitedSuccessors = new int[nodeLimit + 1];
            int current = discover(root, 0);
            while (current != 0) {
                int node = nodes[current];
                int index = graph.successorCount(node) - ++visitedSuccessors[current];
                if (index < 0) {
                    postorder.add(node);
                    current = searchParents[current];
                } else if (numbers[graph.successor(node, index)] == 0) {
                    current = discover(graph.successor(node, index), current);
                }
            }
        }

        private int discover(int node, int parent) {
            numbers[node] = ++count;
            nodes[count] = node;
            searchParents[count] = parent;
            semidominators[count] = count;
            lowest[count] = count;
            return count;
        }

        int[] reversePostorder() {
            int[] order = new int[count];
            for (int index = 0; index < count; index++) {
                order[index] = postorder.get(count - 1 - index);
            }
            return order;
        }

        int[] immediateDominators() {
            int[] dominators = new int[count + 1];
            int[] bucketHeads = new int[count + 1];
            int[] bucketLinks = new int[count + 1];
            for (int current = count; current > 1; current--) {
                findSemidominator(current);
                bucketLinks[current] = bucketHeads[semidominators[current]];
                bucketHeads[semidominators[current]] = current;
                int parent = searchParents[current];
                ancestors[current] = parent;
                for (int waiting = bucketHeads[parent]; waiting != 0; waiting = bucketLinks[waiting]) {
                    int best = lowestOnPath(waiting);
                    dominators[waiting] = semidominators[best] < semidominators[waiting] ? best : parent;
                }
                bucketHeads[parent] = 0;
            }
            int[] result = new int[numbers.length];
            Arrays.fill(result, NONE);
            for (int current = 2; current <= count; current++) {
                if (dominators[current] != semidominators[current]) {
                    dominators[current] = dominators[dominators[current]];
                }
                result[nodes[current]] = nodes[dominators[current]];
            }
            return result;
        }

        private void findSemidominator(int current) {
            int node = nodes[current];
            for (int index = graph.predecessorCount(node) - 1; index >= 0; index--) {
                int predecessor = numbers[graph.predecessor(node, index)];
                if (predecessor != 0) {
                    semidominators[current] =
                            Math.min(semidominators[current], semidominators[lowestOnPath(predecessor)]);
                }
            }
        }

        /** The node with the lowest semidominator on the way up the forest built so far. Shortens that way. */
        private int lowestOnPath(int start) {
            for (int node = start; ancestors[ancestors[node]] != 0; node = ancestors[node]) {
                path.add(node);
            }
            while (!path.isEmpty()) {
                int node = path.removeLast();
                int ancestor = ancestors[node];
                if (semidominators[lowest[ancestor]] < semidominators[lowest[node]]) {
                    lowest[node] = lowest[ancestor];
                }
                ancestors[node] = ancestors[ancestor];
            }
            return lowest[start];
        }
    }
}
