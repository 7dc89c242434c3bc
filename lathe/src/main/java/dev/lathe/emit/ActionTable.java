package dev.lathe.emit;

import dev.lathe.mir.Block;
import dev.lathe.mir.Handlers;
import dev.lathe.mir.Instruction;
import dev.lathe.object.Output;
import dev.lathe.support.ByteList;
import dev.lathe.support.IntList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the landing pads of an {@link ExceptionTable} take, as linked lists whose equal tails are shared. An action is a
 * number: a type's id for a catch, 0 for a cleanup, and for a filter the place of its list of types, negated.
 */
final class ActionTable {
    private final ByteList actions = new ByteList();
    private final IntList filters = new IntList();
    private final boolean countsEntries;

    /** For an action and its successor, packed, the place of their record, from 1. */
    private final Map<Long, Integer> records = new HashMap<>();

    private final Map<List<Integer>, Integer> filterPlaces = new HashMap<>();

    private int filterBytes;

    /** The place of a filter counts either the entries before it or their bytes in LEB128. */
    ActionTable(boolean countsEntries) {
        this.countsEntries = countsEntries;
    }

    /** The place, from 1, of the first action of a landing pad; 0 if it only cleans up. */
    int firstActionOf(Block pad) {
        Handlers handlers = handlersOf(pad);
        if (handlers.clauses().isEmpty()) {
            return 0;
        }
        int next = handlers.cleanup() ? record(0, 0) : 0;
        for (Handlers.Clause clause : handlers.clauses().reversed()) {
            next = record(
                    clause.filter()
                            ? -filter(clause.typeIds())
                            : clause.typeIds().getFirst(),
                    next);
        }
        return next;
    }

    boolean isEmpty() {
        return records.isEmpty();
    }

    void writeActions(Output output) {
        output.bytes(actions.toArray());
    }

    /** The ids of each filter's types, and then 0. */
    IntList filters() {
        return filters;
    }

    private static Handlers handlersOf(Block pad) {
        for (Instruction instruction = pad.first(); instruction != null; instruction = instruction.next()) {
            if (instruction.attachment() instanceof Handlers handlers) {
                return handlers;
            }
        }
        throw new IllegalStateException("an unwind edge leads to " + pad + ", which has no landing pad");
    }

    private int record(int action, int next) {
        int place = actions.size() + 1;
        Integer known = records.putIfAbsent((long) action << Integer.SIZE | next, place);
        if (known != null) {
            return known;
        }
        actions.addLeb(action, true);
        actions.addLeb(next == 0 ? 0 : next - 1 - actions.size(), true);
        return place;
    }

    private int filter(List<Integer> typeIds) {
        int place = (countsEntries ? filters.size() : filterBytes) + 1;
        Integer known = filterPlaces.putIfAbsent(typeIds, place);
        if (known != null) {
            return known;
        }
        for (int typeId : typeIds) {
            filters.add(typeId);
            filterBytes += ByteList.lebWidth(typeId, false);
        }
        filters.add(0);
        filterBytes++;
        return place;
    }
}
