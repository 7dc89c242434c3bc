package dev.lathe.emit.debug;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Property;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.Quantity;
import dev.lathe.mir.debug.SourceVariable;
import dev.lathe.mir.debug.SourceVariables;
import dev.lathe.mir.debug.VariablePart;
import dev.lathe.support.IntList;
import dev.lathe.support.IntTrie;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks the code in the order of its addresses, and notes where each variable is. A variable is looked at only when its
 * assignment changes or one of its values moves, and only within its scope.
 *
 * <p>What a call destroys is gone from the call's last byte on. That is the address which a debugger looks up for the
 * caller's frame, while a breakpoint on the call still finds the arguments.
 */
final class VariableRanges {
    private final SourceVariables variables;
    private final Listing listing;
    private final Holdings holdings;
    private final ValuePlaces places;
    private final LocationWriter locations;
    private final CallSites calls;
    /** By the number of the variable; null if its scope has no code. */
    private final @Nullable VariableTrack[] tracks;
    /** By value, the numbers of the assignments that need it. */
    private final @Nullable IntList[] users;

    private final IntTrie noAssignments;
    private final List<VariableTrack> stale = new ArrayList<>();
    private final IntList changes = new IntList();
    private IntTrie assignments;
    private @Nullable CodeScope scope;
    private int scopeEnteredAt;

    VariableRanges(
            DebugTrail trail,
            Listing listing,
            ValuePlaces places,
            LocationWriter locations,
            CallSites calls,
            int values) {
        this.variables = trail.variables();
        this.listing = listing;
        this.holdings = places.holdings;
        this.places = places;
        this.locations = locations;
        this.calls = calls;
        tracks = new VariableTrack[variables.all().size()];
        users = new IntList[values];
        noAssignments = IntTrie.ofZeros(variables.parts().size());
        assignments = noAssignments;
    }

    /** Gives the scopes their variables, and those their stretches. */
    void find(MachineFunction function, ScopeTree scopes) {
        for (SourceVariable variable : variables.all()) {
            CodeScope home = scopes.scopeOfVariable(variable.occurrence());
            if (home != null && !home.ranges.isEmpty()) {
                VariableTrack track = new VariableTrack(variable, home);
                tracks[variable.number()] = track;
                home.variables.add(track);
                markStale(variable);
            }
        }
        findUsers();
        for (Block block : function.blocks()) {
            walk(block);
        }
        for (VariableTrack track : tracks) {
            if (track != null) {
                track.moveTo(null, listing.end());
            }
        }
    }

    private void findUsers() {
        IntList values = new IntList();
        for (int number = 1; number <= variables.assignmentCount(); number++) {
            for (Quantity operand : variables.assignment(number).operands()) {
                operand.addRegisters(values);
            }
            while (!values.isEmpty()) {
                IntList list = users[values.last()];
                list = list != null ? list : new IntList(2);
                list.add(number);
                users[values.removeLast()] = list;
            }
        }
    }

    private void walk(Block block) {
        IntTrie state = holdings.onEntry(block);
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            IntTrie before = holdings.before(cursor, state);
            IntTrie during = holdings.during(cursor, before);
            int number = listing.numberOf(cursor);
            if (number >= 0) {
                enter(listing.items.get(number), number);
                update(before, number * Listing.STEP);
                if (cursor.has(Property.CALLS)) {
                    update(cursor.has(Property.RETURNS) ? before : during, number * Listing.STEP + Listing.LAST_BYTE);
                    calls.add(cursor, number * Listing.STEP + Listing.END, holdings.effectsOf(cursor));
                }
            }
            state = holdings.after(cursor, before, during);
        }
    }

    private void enter(Listing.Item item, int number) {
        if (item.scope != scope) {
            scope = item.scope;
            scopeEnteredAt = number;
            for (CodeScope around = scope; around != null; around = around.parent) {
                around.enteredAt = number;
                while (!around.waiting.isEmpty()) {
                    stale.add(around.waiting.removeLast());
                }
            }
        }
        IntTrie next = item.assignments != null ? item.assignments : noAssignments;
        next.addDifferences(assignments, changes);
        assignments = next;
        while (!changes.isEmpty()) {
            markStale(variables.parts().get(changes.removeLast()).variable());
        }
    }

    private void update(IntTrie state, int position) {
        places.moveTo(state, changes);
        while (!changes.isEmpty()) {
            IntList list = users[changes.removeLast()];
            for (int index = 0; list != null && index < list.size(); index++) {
                VariablePart part = variables.assignment(list.get(index)).part();
                if (assignments.get(part.number()) == list.get(index)) {
                    markStale(part.variable());
                }
            }
        }
        while (!stale.isEmpty()) {
            VariableTrack track = stale.removeLast();
            if (track.scope.enteredAt == scopeEnteredAt) {
                track.isStale = false;
                track.moveTo(locations.locate(track.variable, assignments), position);
            } else {
                track.moveTo(null, position);
                track.scope.waiting.add(track);
            }
        }
    }

    private void markStale(SourceVariable variable) {
        VariableTrack track = tracks[variable.number()];
        if (track != null && !track.isStale) {
            track.isStale = true;
            stale.add(track);
        }
    }
}
