package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.MachineFunction;
import dev.lathe.support.IntTrie;
import java.util.Arrays;
import java.util.BitSet;

/** Finds the facts that hold on every path to each block. A fact is an element of an {@link IntTrie}; zero is none. */
public final class ForwardFlow {
    /** What a block makes of the facts. Fewer facts before it must never give more after it. */
    public interface Step {
        IntTrie across(Block block, IntTrie before);
    }

    private ForwardFlow() {}

    /** The facts at the start of each block, by its id. The entry has none, and neither has a block that is not reached. */
    public static IntTrie[] solve(MachineFunction function, IntTrie nothing, Step step) {
        BlockOrder order = BlockOrder.of(function);
        IntTrie[] facts = new IntTrie[function.blockIdLimit()];
        Arrays.fill(facts, nothing);
        BitSet reached = new BitSet();
        BitSet pending = new BitSet();
        pending.set(0);
        for (int index = 0; index >= 0; index = next(pending, index)) {
            pending.clear(index);
            Block block = order.blocks().get(index);
            if (block.successorCount() == 0) {
                continue;
            }
            IntTrie after = step.across(block, facts[block.id()]);
            for (int edge = 0; edge < block.successorCount(); edge++) {
                Block successor = block.successor(edge);
                int id = successor.id();
                IntTrie common = reached.get(id) ? facts[id].meet(after) : after;
                if (!reached.get(id) || common != facts[id]) {
                    reached.set(id);
                    facts[id] = common;
                    pending.set(order.indexOf(successor));
                }
            }
        }
        return facts;
    }

    /** Whole sweeps in reverse postorder: their number is about the depth of the loops. */
    private static int next(BitSet pending, int last) {
        int following = pending.nextSetBit(last + 1);
        return following >= 0 ? following : pending.nextSetBit(0);
    }
}
