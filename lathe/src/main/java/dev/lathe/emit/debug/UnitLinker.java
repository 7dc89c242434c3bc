package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.object.dwarf.DebugEntry;
import dev.lathe.object.dwarf.DebugUnit;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfFormat;
import dev.lathe.object.dwarf.DwarfTag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Puts the entries of a module into the trees of its units. A description goes where it is first needed, under its
 * scope, and other units refer to it there; only namespaces are repeated in each unit.
 *
 * <p>A function that is inlined nowhere becomes one tree with its description. One that is inlined keeps that as an
 * abstract tree, which all its copies refer to.
 */
final class UnitLinker {
    private static final int INLINED = 1;

    /** An entry that is in a tree, and whose references are still to be followed. */
    private record Placed(DebugEntry entry, DebugUnit unit, List<Description> companions) {}

    private final DwarfFormat format;
    private final Descriptions descriptions;
    private final Descriptions.Session session;
    private final Map<Description, DebugUnit> units = new LinkedHashMap<>();
    private final Map<DebugUnit, Map<Description, DebugEntry>> namespaces = new HashMap<>();
    private final Deque<Placed> pending = new ArrayDeque<>();
    /** The descriptions that wait for their scope's turn. */
    private final List<Description> waiting = new ArrayList<>();

    UnitLinker(DwarfFormat format, Descriptions descriptions, Descriptions.Session session) {
        this.format = format;
        this.descriptions = descriptions;
        this.session = session;
    }

    List<DebugUnit> link(List<Metadata.Node> listed, List<FunctionEntries> functions) {
        listed.forEach(this::unitOf);
        for (FunctionEntries function : functions) {
            for (Description inlined : function.inlined) {
                if (!inlined.isInlined) {
                    inlined.isInlined = true;
                    inlined.entry.number(DwarfAttribute.INLINE, INLINED);
                }
            }
        }
        for (FunctionEntries function : functions) {
            connect(function, unitOf(function.unit));
        }
        for (FunctionEntries function : functions) {
            attach(function, unitOf(function.unit));
        }
        // A unit's own globals are placed before a reference can take them elsewhere.
        units.forEach((description, unit) -> description.companions.forEach(companion -> place(companion, unit)));
        while (!pending.isEmpty()) {
            follow(pending.remove());
        }
        List<DebugUnit> linked = new ArrayList<>(units.values());
        linked.removeIf(unit -> unit.root().children().isEmpty());
        return linked;
    }

    private DebugUnit unitOf(Metadata.Node node) {
        return units.computeIfAbsent(
                session.of(node), description -> new DebugUnit(description.entry, descriptions.fileOf(node), format));
    }

    /** Joins a function's own entries to their descriptions. */
    private void connect(FunctionEntries function, DebugUnit unit) {
        boolean absorbs = !function.function.isInlined && function.function.placed == null;
        for (FunctionEntries.Copy copy : function.own) {
            if (absorbs && copy.origin().placed == null) {
                copy.entry().absorb(copy.origin().entry);
                settle(copy.origin(), copy.entry(), unit);
            } else {
                copy.entry().reference(DwarfAttribute.ORIGIN, copy.origin().entry);
            }
        }
        settle(descriptions.callee(function.symbol), function.root, unit);
        unit.add(function.code);
    }

    private static void settle(Description description, DebugEntry entry, DebugUnit unit) {
        description.placed = entry;
        description.unit = unit;
    }

    private void attach(FunctionEntries function, DebugUnit unit) {
        Description description = function.function;
        boolean isAbsorbed = description.placed == function.root;
        Description scope = description.scope;
        (isAbsorbed && scope != null && isNamespace(scope) ? place(scope, unit) : unit.root()).add(function.root);
        List<Description> companions = new ArrayList<>(isAbsorbed ? description.companions : List.of());
        // The locals that are left are those of blocks without code.
        companions.removeIf(companion -> companion.entry.tag() == DwarfTag.VARIABLE);
        enqueue(function.root, unit, companions);
    }

    private void follow(Placed placed) {
        placed.entry.mapReferences(target -> {
            Description description = descriptions.ownerOf(target);
            return description == null ? target : place(description, placed.unit);
        });
        for (int index = 0; index < placed.companions.size(); index++) {
            place(placed.companions.get(index), placed.unit);
        }
    }

    private static boolean isNamespace(Description description) {
        return description.entry.tag() == DwarfTag.NAMESPACE || description.entry.tag() == DwarfTag.MODULE;
    }

    /** Gives the entry that stands for a description in a unit, after placing it and its scopes if they are not yet. */
    private DebugEntry place(Description description, DebugUnit wantedIn) {
        DebugUnit unit = wantedIn;
        DebugEntry entry = unit.root();
        for (Description scope = description; scope != null && !scope.isWaiting; scope = scope.scope) {
            DebugEntry known = isNamespace(scope) ? namespacesOf(unit).get(scope) : scope.placed;
            if (known != null) {
                entry = known;
                unit = Objects.requireNonNullElse(scope.unit, unit);
                break;
            }
            scope.isWaiting = true;
            waiting.add(scope);
        }
        while (!waiting.isEmpty()) {
            entry = add(waiting.removeLast(), entry, unit);
        }
        return entry;
    }

    private Map<Description, DebugEntry> namespacesOf(DebugUnit unit) {
        return namespaces.computeIfAbsent(unit, _ -> new HashMap<>());
    }

    private DebugEntry add(Description description, DebugEntry parent, DebugUnit unit) {
        description.isWaiting = false;
        if (isNamespace(description)) {
            DebugEntry copy = parent.add(new DebugEntry(description.entry.tag()));
            copy.absorb(description.entry);
            namespacesOf(unit).put(description, copy);
            return copy;
        }
        settle(description, description.entry, unit);
        enqueue(description.entry, unit, description.companions);
        return parent.add(description.entry);
    }

    /** With the children that it has by now; those that are added later get their own turn. */
    private void enqueue(DebugEntry entry, DebugUnit unit, List<Description> companions) {
        pending.add(new Placed(entry, unit, companions));
        List<DebugEntry> below = new ArrayList<>(entry.children());
        while (!below.isEmpty()) {
            DebugEntry child = below.removeLast();
            pending.add(new Placed(child, unit, List.of()));
            below.addAll(child.children());
        }
    }
}
