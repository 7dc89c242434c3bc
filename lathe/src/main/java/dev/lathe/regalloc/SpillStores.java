package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a variable is stored, so that its slot holds its value wherever it is at home.
 *
 * <p>Nothing else writes the slot while a value lives, so one store serves for the rest of the value's life. A value is
 * stored where it leaves a register, but only the first time on each path; or once at its definition, if that is cheaper.
 * If all of a variable's definitions together are cheaper still, they are stored, and its phis need nothing.
 */
final class SpillStores {
    /** A place, on an edge or else at a boundary, from which on the slot must hold a value that is in a register. */
    private record Store(int value, int boundary, @Nullable Edge edge, int register) implements Comparable<Store> {
        @Override
        public int compareTo(Store other) {
            return value != other.value
                    ? Integer.compare(value, other.value)
                    : Integer.compare(boundary, other.boundary);
        }
    }

    private final RegisterTable registers;
    private final Timeline timeline;
    private final Lifetimes lifetimes;
    private final Allocation allocation;
    private final List<Store> demands = new ArrayList<>();
    /** For each block, the last value that was found to reach it unstored, and the last that is stored in it. */
    private final int[] unstored;

    private final int[] stored;
    private final IntList pending = new IntList();

    SpillStores(Allocation allocation, Lifetimes lifetimes) {
        this.registers = allocation.function().registers();
        this.timeline = allocation.timeline();
        this.lifetimes = lifetimes;
        this.allocation = allocation;
        unstored = new int[timeline.blockCount()];
        stored = new int[timeline.blockCount()];
    }

    /** An edge's demand has the end of the edge's block for its boundary. */
    void demand(int value, int boundary, @Nullable Edge edge, int register) {
        demands.add(new Store(value, boundary, edge, register));
    }

    /** Meets the demands that were made since the last call, which are all for this variable. */
    void place(Variable variable, Whereabouts whereabouts) {
        if (demands.isEmpty()) {
            return;
        }
        Collections.sort(demands);
        List<Store> stores = new ArrayList<>();
        int end;
        for (int first = 0; first < demands.size(); first = end) {
            end = first + 1;
            while (end < demands.size() && demands.get(end).value == demands.get(first).value) {
                end++;
            }
            stores.addAll(storesFor(demands.subList(first, end), variable, whereabouts));
        }
        demands.clear();
        List<Store> atDefinitions = storesAtDefinitions(variable, whereabouts);
        for (Store store : atDefinitions != null && cost(atDefinitions) < cost(stores) ? atDefinitions : stores) {
            Move move =
                    new Move(Location.homeOf(variable), store.register, null, variable.bytes, variable.registerClass);
            allocation.add(store.boundary, store.edge, move);
        }
    }

    private List<Store> storesFor(List<Store> wanted, Variable variable, Whereabouts whereabouts) {
        int value = wanted.getFirst().value;
        if (!Location.isRegister(whereabouts.at(lifetimes.birthOf(value)))) {
            return List.of();
        }
        List<Store> needed = wanted.size() == 1 ? wanted : firstOnEachPath(wanted, variable, whereabouts);
        Store early = storeAtDefinition(value, whereabouts);
        return early != null && cost(List.of(early)) <= cost(needed) ? List.of(early) : needed;
    }

    /** Null if the value is born in a terminator. */
    private @Nullable Store storeAtDefinition(int value, Whereabouts whereabouts) {
        int birth = lifetimes.birthOf(value);
        int boundary = Timeline.boundaryAtOrAfter(birth + 1);
        return boundary > timeline.lastBoundary(timeline.blockAt(birth))
                ? null
                : new Store(value, boundary, null, whereabouts.at(birth));
    }

    private List<Store> firstOnEachPath(List<Store> wanted, Variable variable, Whereabouts whereabouts) {
        int value = wanted.getFirst().value;
        List<Store> candidates = new ArrayList<>();
        for (Store store : wanted) {
            int block = timeline.blockAt(store.boundary - 1);
            if (stored[block] != value) {
                candidates.add(store);
                stored[block] = store.edge == null ? value : Operand.NO_REGISTER;
            }
        }
        reachUnstored(timeline.blockAt(lifetimes.birthOf(value)), value);
        while (!pending.isEmpty()) {
            Block block = timeline.block(pending.removeLast());
            for (int index = 0; index < block.successorCount(); index++) {
                int arrival = timeline.arrival(block.successorEdge(index));
                if (variable.valueAt(arrival) == value && Location.isRegister(whereabouts.at(arrival))) {
                    reachUnstored(timeline.blockAt(arrival), value);
                }
            }
        }
        List<Store> needed = new ArrayList<>();
        for (Store store : candidates) {
            if (unstored[timeline.blockAt(store.boundary - 1)] == value) {
                needed.add(store);
            }
        }
        return needed;
    }

    private void reachUnstored(int block, int value) {
        if (unstored[block] != value) {
            unstored[block] = value;
            if (stored[block] != value) {
                pending.add(block);
            }
        }
    }

    /** Null if some definition cannot be followed by a store. */
    private @Nullable List<Store> storesAtDefinitions(Variable variable, Whereabouts whereabouts) {
        List<Store> stores = new ArrayList<>();
        for (int segment = 0; segment < variable.segmentCount(); segment++) {
            int value = variable.value(segment);
            int birth = lifetimes.birthOf(value);
            boolean isBornHere = variable.from(segment) <= birth && birth < variable.to(segment);
            if (isBornHere && Location.isRegister(whereabouts.at(birth)) && !isPhiWithin(variable, value)) {
                Store store = storeAtDefinition(value, whereabouts);
                if (store == null) {
                    return null;
                }
                stores.add(store);
            }
        }
        return stores;
    }

    private boolean isPhiWithin(Variable variable, int value) {
        Instruction definition = registers.definition(value);
        for (int index = 1; definition.isPhi() && index < definition.operandCount(); index++) {
            if (!lifetimes.isCoalesced(definition, index, variable)) {
                return false;
            }
        }
        return definition.isPhi();
    }

    private float cost(List<Store> stores) {
        float total = 0;
        for (Store store : stores) {
            total += store.edge == null ? timeline.costAt(store.boundary) : timeline.cost(store.edge);
        }
        return total;
    }
}
