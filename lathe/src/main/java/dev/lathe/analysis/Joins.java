package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.MachineFunction;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows threads that have parted until they are together again, and tells {@link Uniformity} where they meet and
 * which loops they leave apart.
 *
 * <p>Each way out of the branch gets a label of its own, and the labels flow forward in the order of {@link
 * Loops#blocks}. A block that two labels reach is a join, and passes on a new one. The way back to the header of a loop
 * around the branch counts as one more place after the loop's last block. The walk ends once a single place is left
 * to visit. If it has to go beyond that loop before then, some threads are leaving while others stay.
 *
 * <p>A long ladder of early exits would be walked once from each of its rungs. So the walks share a budget, and once it
 * is spent, threads are taken to have parted everywhere.
 */
final class Joins {
    private static final int VISITS_PER_BLOCK = 128;

    private final Uniformity uniformity;
    private final Loops loops;

    /** By the position of a block, and then by the id of a loop. Labels below {@link #firstLabel} are of past walks. */
    private final int[] labels;

    private final BitSet pendingBlocks = new BitSet();
    private int pendingPlaces;
    private int firstLabel;
    private int nextLabel = 1;
    private long visitsLeft;

    /** The innermost loop around the place where the threads parted. */
    private @Nullable Loop surrounding;

    Joins(MachineFunction function, Uniformity uniformity) {
        this.uniformity = uniformity;
        loops = Loops.of(function);
        labels = new int[loops.blocks().size() + loops.all().size()];
        visitsLeft = (long) VISITS_PER_BLOCK * loops.blocks().size();
    }

    void followBranch(Block block) {
        if (visitsLeft >= 0 && loops.indexOf(block) >= 0) {
            begin(loops.loopOf(block));
            for (int index = 0; index < block.successorCount(); index++) {
                follow(block.successorEdge(index), nextLabel++);
            }
            walk();
        }
    }

    /** Threads that leave a loop at different times may do so by any of its exits. */
    void followExits(Loop loop) {
        if (visitsLeft >= 0) {
            begin(loop.parent());
            leave(loop);
            walk();
        }
    }

    private void begin(@Nullable Loop loop) {
        surrounding = loop;
        firstLabel = nextLabel;
        pendingBlocks.clear();
        pendingPlaces = 0;
    }

    private void leave(Loop loop) {
        for (Edge exit : loop.exits()) {
            follow(exit, nextLabel++);
        }
    }

    private void walk() {
        for (int position = 0; pendingPlaces > 1; pendingPlaces--) {
            if (--visitsLeft < 0) {
                giveUp();
                return;
            }
            position = pendingBlocks.nextSetBit(position);
            if (position < 0
                    || (surrounding != null
                            && !surrounding.contains(loops.blocks().get(position)))) {
                uniformity.noteDivergentExit(Objects.requireNonNull(surrounding));
                return;
            }
            pendingBlocks.clear(position);
            visit(loops.blocks().get(position), labels[position]);
        }
    }

    private void giveUp() {
        for (Block block : loops.blocks()) {
            if (block.predecessorCount() > 1) {
                uniformity.noteJoin(block);
            }
        }
        for (Loop loop : loops.all()) {
            uniformity.noteDivergentExit(loop);
            if (!loop.isReducible()) {
                uniformity.noteScattered(loop);
            }
        }
    }

    private void visit(Block block, int label) {
        Loop irreducible = enteredIrreducibleLoop(block);
        if (irreducible != null) {
            uniformity.noteScattered(irreducible);
            skip(irreducible);
            leave(irreducible);
            return;
        }
        for (int index = 0; index < block.successorCount(); index++) {
            follow(block.successorEdge(index), label);
        }
    }

    /** The outermost irreducible loop that holds the block, but not the place where the threads parted. */
    private @Nullable Loop enteredIrreducibleLoop(Block block) {
        Loop found = null;
        for (Loop loop = loops.loopOf(block); loop != null && loop != surrounding; loop = loop.parent()) {
            found = loop.isReducible() ? found : loop;
        }
        return found;
    }

    private void skip(Loop loop) {
        for (Block block : loop.blocks()) {
            if (pendingBlocks.get(loops.indexOf(block))) {
                pendingBlocks.clear(loops.indexOf(block));
                pendingPlaces--;
            }
        }
    }

    private void follow(Edge edge, int label) {
        Block block = edge.to();
        int position = loops.indexOf(block);
        if (position > loops.indexOf(edge.from())) {
            pendingBlocks.set(position);
            arrive(position, block, label);
            return;
        }
        Loop loop = Objects.requireNonNull(loops.loopOf(block));
        if (surrounding != null && loop.contains(surrounding.header())) {
            arrive(loops.blocks().size() + loop.id(), block, label);
            if (!loop.isReducible()) {
                uniformity.noteScattered(loop);
            }
        }
    }

    private void arrive(int place, Block block, int label) {
        if (labels[place] < firstLabel) {
            labels[place] = label;
            pendingPlaces++;
        } else if (labels[place] != label) {
            labels[place] = nextLabel++;
            uniformity.noteJoin(block);
        }
    }
}
