package dev.lathe.regalloc;

import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the {@link AllocationChecker} is sure of at one point: which parts of which values each register unit and each
 * slot holds. A value has one part for each unit of its register.
 */
final class Contents {
    /** Says that a part of a value lies in a cell of some location; a register's cells are its units. */
    record Fact(int value, int part, int cell) {
        Fact inCell(int other) {
            return other == cell ? this : new Fact(value, part, other);
        }
    }

    private final RegisterTable registers;
    /** By unit, or by the location of a slot. The sets are never changed, so copies can share them. */
    private final Map<Integer, Set<Fact>> facts = new HashMap<>();

    Contents(RegisterTable registers) {
        this.registers = registers;
    }

    Contents copy() {
        Contents copy = new Contents(registers);
        copy.facts.putAll(facts);
        return copy;
    }

    /** What is true of a location that holds all of a value. */
    Set<Fact> whole(int value) {
        int parts = registers.file().units(Preparation.classOf(registers, value).register(0)).length;
        Set<Fact> whole = new HashSet<>();
        for (int part = 0; part < parts; part++) {
            whole.add(new Fact(value, part, part));
        }
        return whole;
    }

    Set<Fact> read(int location) {
        if (Location.isSlot(location)) {
            return at(location);
        }
        int[] units = registers.file().units(location);
        Set<Fact> all = new HashSet<>();
        for (int cell = 0; cell < units.length; cell++) {
            for (Fact fact : at(units[cell])) {
                all.add(fact.inCell(cell));
            }
        }
        return all;
    }

    void write(int location, Set<Fact> written) {
        if (Location.isSlot(location)) {
            facts.put(location, written);
            return;
        }
        int[] units = registers.file().units(location);
        for (int unit : units) {
            facts.remove(unit);
        }
        for (Fact fact : written) {
            if (fact.cell() < units.length) {
                facts.computeIfAbsent(units[fact.cell()], _ -> new HashSet<>()).add(fact.inCell(0));
            }
        }
    }

    private Set<Fact> at(int key) {
        return facts.getOrDefault(key, Set.of());
    }

    /** Forgets the old values of a block's phis, and gives their names to the inputs that an edge brings. */
    void enterPhis(Edge edge) {
        Set<Integer> results = new HashSet<>();
        Map<Integer, List<Integer>> resultsByInput = new HashMap<>();
        for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            results.add(phi.result());
            resultsByInput
                    .computeIfAbsent(phi.phiInput(edge), _ -> new ArrayList<>())
                    .add(phi.result());
        }
        facts.replaceAll((_, old) -> {
            Set<Fact> renamed = new HashSet<>();
            for (Fact fact : old) {
                if (!results.contains(fact.value())) {
                    renamed.add(fact);
                }
                for (int result : resultsByInput.getOrDefault(fact.value(), List.of())) {
                    renamed.add(new Fact(result, fact.part(), fact.cell()));
                }
            }
            return renamed;
        });
    }

    /** Keeps only what the other agrees with, and tells whether anything was lost. */
    boolean meet(Contents other) {
        boolean changed = false;
        for (Map.Entry<Integer, Set<Fact>> entry : facts.entrySet()) {
            Set<Fact> theirs = other.at(entry.getKey());
            if (!theirs.containsAll(entry.getValue())) {
                Set<Fact> common = new HashSet<>(entry.getValue());
                common.retainAll(theirs);
                entry.setValue(common);
                changed = true;
            }
        }
        facts.values().removeIf(Set::isEmpty);
        return changed;
    }
}
