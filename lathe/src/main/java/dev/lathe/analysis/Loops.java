package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.MachineFunction;
import dev.lathe.support.FixedList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nest of a function's loops, irreducible ones included: every cycle lies within some loop.
 *
 * <p>This is Havlak's algorithm. Headers are tried from the last in reverse postorder to the first. A loop is what a
 * backward walk from its back edges meets among the header's descendants; the walk steps over each inner loop at once,
 * by union-find.
 */
public final class Loops {
    private final @Nullable Loop[] innermostLoops;
    /** From 1, so that 0 means unreachable. */
    private final int[] positions;

    private final List<Loop> all = new ArrayList<>();
    private final FixedList<Block> blocks;

    private Loops(MachineFunction function) {
        innermostLoops = new Loop[function.blockIdLimit()];
        positions = new int[function.blockIdLimit()];
        BlockOrder order = BlockOrder.of(function);
        if (order.hasCycle()) {
            Finder finder = new Finder(order);
            for (Block block : order.blocks().reversed()) {
                finder.tryHeader(block);
            }
            Collections.reverse(all);
        }
        blocks = arrange(order.blocks());
    }

    public static Loops of(MachineFunction function) {
        return function.controlFlowFact(Loops.class, Loops::new);
    }

    /** Every loop comes after those that contain it. */
    public List<Loop> all() {
        return all;
    }

    /** The innermost loop that contains the block. */
    public @Nullable Loop loopOf(Block block) {
        return block.id() < innermostLoops.length ? innermostLoops[block.id()] : null;
    }

    /** How many loops contain the block. */
    public int depth(Block block) {
        Loop loop = loopOf(block);
        return loop == null ? 0 : loop.depth;
    }

    public boolean isHeader(Block block) {
        Loop loop = loopOf(block);
        return loop != null && loop.header() == block;
    }

    /** The reachable blocks in a reverse postorder in which the blocks of each loop lie together. */
    public FixedList<Block> blocks() {
        return blocks;
    }

    /** The position in {@link #blocks}, or -1 for an unreachable block. */
    public int indexOf(Block block) {
        return block.id() < positions.length ? positions[block.id()] - 1 : -1;
    }

    private FixedList<Block> arrange(List<Block> reversePostorder) {
        Block[] arranged = new Block[reversePostorder.size()];
        // The next free position outside all loops, and then within each loop.
        int[] cursors = new int[all.size() + 1];
        int loopCount = 0;
        for (Block block : reversePostorder) {
            Loop loop = loopOf(block);
            if (loop != null && loop.header() == block) {
                loop.id = loopCount++;
                loop.depth = loop.parent == null ? 1 : loop.parent.depth + 1;
                loop.start = cursors[cursorOf(loop.parent)];
                cursors[cursorOf(loop.parent)] += loop.size;
                cursors[cursorOf(loop)] = loop.start;
            }
            int position = cursors[cursorOf(loop)]++;
            arranged[position] = block;
            positions[block.id()] = position + 1;
        }
        return FixedList.of(arranged);
    }

    private static int cursorOf(@Nullable Loop loop) {
        return loop == null ? 0 : loop.id + 1;
    }

    private final class Finder {
        private final BlockOrder order;
        /** Leads from a block towards the header of the outermost loop found so far that contains it. */
        private final @Nullable Block[] absorbedBy = new Block[positions.length];
        /** The header whose walk last met each block. */
        private final @Nullable Block[] metBy = new Block[positions.length];
        /** For each loop in the order found, the blocks from which it is entered elsewhere than at its header. */
        private final List<List<Block>> sideEntries = new ArrayList<>();

        private final List<Block> pending = new ArrayList<>();

        Finder(BlockOrder order) {
            this.order = order;
        }

        void tryHeader(Block header) {
            Loop loop = null;
            for (int index = 0; index < header.predecessorCount(); index++) {
                if (order.isRetreating(header.predecessorEdge(index))) {
                    loop = loop == null ? open(header) : loop;
                    meet(header.predecessor(index), loop);
                }
            }
            while (loop != null && !pending.isEmpty()) {
                absorb(pending.removeLast(), loop);
            }
        }

        private Loop open(Block header) {
            Loop loop = new Loop(Loops.this, header);
            loop.id = all.size();
            all.add(loop);
            sideEntries.add(new ArrayList<>());
            innermostLoops[header.id()] = loop;
            metBy[header.id()] = header;
            return loop;
        }

        private void meet(Block block, Loop loop) {
            Block representative = representative(block);
            if (!order.isReachable(block) || metBy[representative.id()] == loop.header()) {
                return;
            }
            metBy[representative.id()] = loop.header();
            if (order.descendsFrom(representative, loop.header())) {
                pending.add(representative);
            } else {
                loop.reducible = false;
                sideEntries.get(loop.id).add(representative);
            }
        }

        private void absorb(Block block, Loop loop) {
            absorbedBy[block.id()] = loop.header();
            Loop inner = innermostLoops[block.id()];
            if (inner == null) {
                innermostLoops[block.id()] = loop;
                loop.size++;
            } else {
                inner.parent = loop;
                loop.size += inner.size;
                loop.innermost = false;
                for (Block source : sideEntries.set(inner.id, List.of())) {
                    meet(source, loop);
                }
            }
            for (int index = 0; index < block.predecessorCount(); index++) {
                meet(block.predecessor(index), loop);
            }
        }

        private Block representative(Block block) {
            Block current = block;
            for (Block next = absorbedBy[current.id()]; next != null; next = absorbedBy[current.id()]) {
                Block further = absorbedBy[next.id()];
                absorbedBy[current.id()] = further == null ? next : further;
                current = next;
            }
            return current;
        }
    }
}
