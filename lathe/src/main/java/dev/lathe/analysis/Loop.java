package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Operation;
import dev.lathe.support.FixedList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of blocks in which each can reach every other, found by {@link Loops}. */
public final class Loop {
    private final Loops forest;
    private final Block header;

    @Nullable
    Loop parent;

    int id;
    int depth;
    /** Where its blocks lie in {@link Loops#blocks}. */
    int start;

    int size = 1;
    boolean reducible = true;
    boolean innermost = true;

    Loop(Loops forest, Block header) {
        this.forest = forest;
        this.header = header;
    }

    /** Its position in {@link Loops#all}, for side tables. */
    public int id() {
        return id;
    }

    /** The block that comes first in reverse postorder. No two loops share one. */
    public Block header() {
        return header;
    }

    public @Nullable Loop parent() {
        return parent;
    }

    /** One for an outermost loop. */
    public int depth() {
        return depth;
    }

    /** Whether it is entered only at its header, which then dominates all its blocks. */
    public boolean isReducible() {
        return reducible;
    }

    public boolean isInnermost() {
        return innermost;
    }

    /** The header and then all others, those of inner loops too, in the order of {@link Loops#blocks}. */
    public FixedList<Block> blocks() {
        return forest.blocks().subList(start, start + size);
    }

    public boolean contains(Block block) {
        int distance = forest.indexOf(block) - start;
        return distance >= 0 && distance < size;
    }

    /** The edges that lead from the loop's blocks to others. Takes time in proportion to its size. */
    public List<Edge> exits() {
        List<Edge> exits = new ArrayList<>();
        for (Block block : blocks()) {
            for (int index = 0; index < block.successorCount(); index++) {
                if (!contains(block.successor(index))) {
                    exits.add(block.successorEdge(index));
                }
            }
        }
        return exits;
    }

    /** The block that enters the loop, if there is only one and it ends in a jump. */
    public @Nullable Block preheader() {
        Edge entry = onlyEntry();
        return entry != null && entry.from().terminator().operation() == Operation.JUMP ? entry.from() : null;
    }

    /** The back edges, or else the edges by which the header is entered. */
    public List<Edge> edgesToHeader(boolean fromWithin) {
        List<Edge> edges = new ArrayList<>();
        for (int index = 0; index < header.predecessorCount(); index++) {
            if (contains(header.predecessor(index)) == fromWithin) {
                edges.add(header.predecessorEdge(index));
            }
        }
        return edges;
    }

    /** The edge that enters the loop, if there is only one. */
    public @Nullable Edge onlyEntry() {
        return reducible ? onlyEdgeToHeader(false) : null;
    }

    /** The edge that returns to the header, if there is only one. */
    public @Nullable Edge onlyBackEdge() {
        return onlyEdgeToHeader(true);
    }

    private @Nullable Edge onlyEdgeToHeader(boolean fromWithin) {
        Edge found = null;
        for (int index = 0; index < header.predecessorCount(); index++) {
            if (contains(header.predecessor(index)) == fromWithin) {
                if (found != null) {
                    return null;
                }
                found = header.predecessorEdge(index);
            }
        }
        return found;
    }

    @Override
    public String toString() {
        return "loop at " + header;
    }
}
