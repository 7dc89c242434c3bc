package dev.lathe.targets.amdgpu;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows through a function what earlier instructions have left under way, so that a pass can make later ones wait.
 *
 * <p>The state is a set of events, each with an age, and the younger of two equal events is the one that matters. A
 * block starts with all that its predecessors end with. Those sets only grow, so the iteration ends; a last walk over
 * each block then makes the changes.
 *
 * @param <E> an event without its age
 */
abstract class InFlight<E> {
    /** The events at the instruction in hand. */
    protected Map<E, Integer> ages = new LinkedHashMap<>();

    /** Moves the state past an instruction. Only if there is a builder, which is before it, may this add code. */
    protected abstract void step(Instruction instruction, @Nullable Builder builder);

    /** The state at the function's entry is what {@link #ages} holds now. */
    final void run(MachineFunction function) {
        BlockOrder order = BlockOrder.of(function);
        List<Map<E, Integer>> starts = new ArrayList<>();
        order.blocks().forEach(_ -> starts.add(new LinkedHashMap<>()));
        starts.set(0, ages);
        BitSet pending = new BitSet();
        pending.set(0, starts.size());
        for (int index = 0; !pending.isEmpty(); index = Math.max(pending.nextSetBit(index), pending.nextSetBit(0))) {
            pending.clear(index);
            Block block = order.blocks().get(index);
            walk(block, starts.get(index), null);
            for (int successor = 0; successor < block.successorCount(); successor++) {
                int target = order.indexOf(block.successor(successor));
                if (mergeInto(starts.get(target))) {
                    pending.set(target);
                }
            }
        }
        Builder builder = new Builder(function);
        for (int index = 0; index < starts.size(); index++) {
            walk(order.blocks().get(index), starts.get(index), builder);
        }
    }

    private void walk(Block block, Map<E, Integer> start, @Nullable Builder builder) {
        ages = new LinkedHashMap<>(start);
        for (Instruction cursor = block.first(); cursor != null; ) {
            Instruction next = cursor.next();
            if (cursor.operation() == Operation.TARGET) {
                step(cursor, builder == null ? null : builder.before(cursor));
            }
            cursor = next;
        }
    }

    private boolean mergeInto(Map<E, Integer> start) {
        boolean changed = false;
        for (Map.Entry<E, Integer> entry : ages.entrySet()) {
            Integer known = start.get(entry.getKey());
            if (known == null || entry.getValue() < known) {
                start.put(entry.getKey(), entry.getValue());
                changed = true;
            }
        }
        return changed;
    }
}
