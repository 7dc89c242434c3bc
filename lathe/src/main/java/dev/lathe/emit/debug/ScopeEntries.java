package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.ir.debug.SourceLocation;
import dev.lathe.mir.debug.Occurrence;
import dev.lathe.object.Mark;
import dev.lathe.object.dwarf.AddressLists;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfTag;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Makes the entries of a function's scopes and variables. A block that has no variables gets none. */
final class ScopeEntries {
    /** A scope whose contents are still to be added to an entry. */
    private record Visit(CodeScope scope, DebugEntry parent, boolean isInlined) {}

    private final FunctionEntries entries;
    private final Descriptions.Session session;
    private final IntFunction<Mark> marks;
    /** The variables that no record mentions, but that the source has. */
    private final Map<CodeScope, List<Metadata.Node>> absent = new HashMap<>();

    /** {@code marks} gives the mark at a position of the {@link Listing}. */
    ScopeEntries(FunctionEntries entries, Descriptions.Session session, IntFunction<Mark> marks) {
        this.entries = entries;
        this.session = session;
        this.marks = marks;
    }

    void addAll(ScopeTree scopes) {
        for (CodeScope scope : scopes.all) {
            if (scope.call != null || scope == scopes.root) {
                findAbsent(scope, scopes);
            }
        }
        List<Visit> pending = new ArrayList<>(List.of(new Visit(scopes.root, entries.root, false)));
        while (!pending.isEmpty()) {
            Visit visit = pending.removeLast();
            CodeScope scope = visit.scope;
            boolean isInlined = visit.isInlined || scope.call != null;
            DebugEntry entry = scope == scopes.root ? entries.root : entryOf(scope, visit.parent, isInlined);
            addVariables(scope, entry, isInlined);
            for (int index = scope.children.size() - 1; index >= 0; index--) {
                if (!scope.children.get(index).ranges.isEmpty()) {
                    pending.add(new Visit(scope.children.get(index), entry, isInlined));
                }
            }
        }
    }

    /** A debugger takes an inlined call's missing locals from its origin, but needs the parameters for their order. */
    private void findAbsent(CodeScope function, ScopeTree scopes) {
        for (Metadata.Node node : DebugFields.nodes(function.occurrence.node(), "retainedNodes")) {
            boolean isWanted = node.kind().equals("DILocalVariable") && (function.call == null || isParameter(node));
            Occurrence occurrence = function.occurrence.of(node);
            CodeScope scope = isWanted && !scopes.isMentioned(occurrence) ? scopes.scopeOfVariable(occurrence) : null;
            if (scope != null) {
                absent.computeIfAbsent(scope, _ -> new ArrayList<>()).add(node);
            }
        }
    }

    private static boolean isParameter(Metadata.Node variable) {
        return DebugFields.number(variable, "arg") > 0;
    }

    /** Gives the parent if the scope needs no entry. */
    private DebugEntry entryOf(CodeScope scope, DebugEntry parent, boolean isInlined) {
        SourceLocation call = scope.call;
        if (call == null && !absent.containsKey(scope) && !hasShownVariable(scope, isInlined)) {
            return parent;
        }
        DebugEntry entry = parent.add(new DebugEntry(call != null ? DwarfTag.INLINED_CALL : DwarfTag.BLOCK));
        Description origin = link(entry, scope.occurrence.node(), isInlined);
        addRanges(scope.ranges, entry);
        if (call != null) {
            entries.inlined.add(origin);
            entry.file(DwarfAttribute.CALL_FILE, session.fileOf(call.scope()))
                    .number(DwarfAttribute.CALL_LINE, call.line())
                    .numberUnlessZero(DwarfAttribute.CALL_COLUMN, call.column());
        }
        return entry;
    }

    private Description link(DebugEntry entry, Metadata.Node node, boolean isInlined) {
        Description origin = session.of(node);
        if (isInlined) {
            entry.reference(DwarfAttribute.ORIGIN, origin.entry);
        } else {
            entries.own.add(new FunctionEntries.Copy(entry, origin));
        }
        return origin;
    }

    private static boolean hasShownVariable(CodeScope scope, boolean isInlined) {
        for (VariableTrack track : scope.variables) {
            if (isShown(track, isInlined)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isShown(VariableTrack track, boolean isInlined) {
        return !isInlined
                || !track.stretches.isEmpty()
                || isParameter(track.variable.occurrence().node());
    }

    private void addRanges(IntList ranges, DebugEntry entry) {
        if (ranges.size() == 2) {
            Mark start = markAtInstruction(ranges.get(0));
            entry.range(
                    entries.code.addressOf(start),
                    markAtInstruction(ranges.get(1)).distanceFrom(start));
            return;
        }
        AddressLists lists = entries.code.ranges();
        entry.offset(DwarfAttribute.RANGES, lists.open());
        for (int index = 0; index < ranges.size(); index += 2) {
            lists.add(markAtInstruction(ranges.get(index)), markAtInstruction(ranges.get(index + 1)));
        }
        lists.close();
    }

    private Mark markAtInstruction(int number) {
        return marks.apply(number * Listing.STEP);
    }

    private void addVariables(CodeScope scope, DebugEntry parent, boolean isInlined) {
        for (VariableTrack track : scope.variables) {
            if (isShown(track, isInlined)) {
                addLocation(track, addVariable(track.variable.occurrence().node(), parent, isInlined));
            }
        }
        for (Metadata.Node node : absent.getOrDefault(scope, List.of())) {
            addVariable(node, parent, isInlined);
        }
    }

    private DebugEntry addVariable(Metadata.Node node, DebugEntry parent, boolean isInlined) {
        long position = DebugFields.number(node, "arg");
        DebugEntry entry = parent.add(new DebugEntry(position > 0 ? DwarfTag.PARAMETER : DwarfTag.VARIABLE));
        if (position > 0) {
            entry.setRank((int) position);
        }
        link(entry, node, isInlined);
        return entry;
    }

    private void addLocation(VariableTrack track, DebugEntry entry) {
        DebugBytes only = track.onlyLocation();
        if (only != null) {
            entry.expression(DwarfAttribute.LOCATION, only);
        } else if (!track.stretches.isEmpty()) {
            AddressLists lists = entries.code.locations();
            entry.offset(DwarfAttribute.LOCATION, lists.open());
            for (VariableTrack.Stretch stretch : track.stretches) {
                lists.add(marks.apply(stretch.from()), marks.apply(stretch.to()), stretch.location());
            }
            lists.close();
        }
    }
}
