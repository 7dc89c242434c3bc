package dev.lathe.emit.debug;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.debug.Effect;
import dev.lathe.support.IntList;
import dev.lathe.support.IntTrie;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where each value is, at the position that a walk of the code has come to. It is the inverse of {@link Holdings}. */
final class ValuePlaces {
    static final int NOWHERE = 0;

    final Holdings holdings;
    /** By value, its places from the oldest to the newest. The oldest is the one that is described. */
    private final @Nullable IntList[] places;
    /** By value, the register that a parameter arrived in. */
    private final int[] arrivals;

    private final IntList changed = new IntList();
    private IntTrie state;

    ValuePlaces(MachineFunction function, Holdings holdings) {
        this.holdings = holdings;
        places = new IntList[function.registers().limit()];
        arrivals = new int[places.length];
        state = holdings.nothing;
        for (Instruction cursor = function.entry().first(); cursor != null; cursor = cursor.next()) {
            if (cursor.operation() == Operation.PARAMETERS) {
                for (Effect effect : holdings.effectsOf(cursor)) {
                    arrivals[effect.source()] = Math.max(effect.place(), NOWHERE);
                }
            }
        }
    }

    int placeOf(int value) {
        IntList list = places[value];
        return list == null || list.isEmpty() ? NOWHERE : list.get(0);
    }

    /** {@link #NOWHERE} unless the value is a parameter that came in a register. */
    int arrivalOf(int value) {
        return arrivals[value];
    }

    /** Goes on to another state, and adds the values whose described place changes to a list. */
    void moveTo(IntTrie next, IntList moved) {
        changed.clear();
        next.addDifferences(state, changed);
        for (int index = 0; index < changed.size(); index++) {
            int place = changed.get(index);
            if (state.get(place) != 0) {
                remove(state.get(place), place, moved);
            }
            if (next.get(place) != 0) {
                add(next.get(place), place, moved);
            }
        }
        state = next;
    }

    private void remove(int value, int place, IntList moved) {
        IntList list = Objects.requireNonNull(places[value]);
        int index = list.indexOf(place);
        if (index == 0) {
            moved.add(value);
        }
        for (; index + 1 < list.size(); index++) {
            list.set(index, list.get(index + 1));
        }
        list.removeLast();
    }

    private void add(int value, int place, IntList moved) {
        IntList list = places[value];
        if (list == null) {
            list = new IntList(2);
            places[value] = list;
        }
        if (list.isEmpty()) {
            moved.add(value);
        }
        list.add(place);
    }
}
