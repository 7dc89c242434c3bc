package dev.lathe.generator;

import dev.lathe.generator.Machine.Sort;
import dev.lathe.generator.Row.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Checks that twins take the operands that their users will give them, and links the memory twins. */
final class Twins {
    private Twins() {}

    static void link(Machine machine) {
        for (Row row : machine.rows.values()) {
            for (Map.Entry<String, String> twin : row.twins.entrySet()) {
                String name = twin.getValue();
                Row other = machine.rows.get(row.statement, name);
                boolean mustMatch =
                        machine.relations.get(row.statement, twin.getKey()).equals("twin");
                if (mustMatch && !shape(row.operands).equals(shape(other.operands))) {
                    throw row.statement.error("the twin " + name + " takes other operands than " + row.name);
                }
            }
            for (Row.Fold fold : row.folds) {
                linkMemoryTwin(machine.rows.get(row.statement, fold.row()), fold.operand(), row);
            }
        }
    }

    private static void linkMemoryTwin(Row original, String operand, Row twin) {
        List<Slot> kept = new ArrayList<>();
        int index = 0;
        for (Slot slot : original.operands) {
            if (slot.name().equals(operand) && slot.kind().sort() == Sort.REGISTER) {
                original.memoryTwins.put(index, twin);
            } else {
                kept.add(slot);
            }
            index += slot.kind().width();
        }
        List<Slot> others = twin.operands.stream()
                .filter(slot -> slot.kind().sort() != Sort.MEMORY)
                .toList();
        boolean replacesOne = kept.size() < original.operands.size() && others.size() == twin.operands.size() - 1;
        if (!replacesOne || !shape(kept).equals(shape(others))) {
            throw twin.statement.error(twin.name + " is not " + original.name + " with " + operand + " in memory");
        }
    }

    private static List<String> shape(List<Slot> operands) {
        return operands.stream()
                .map(slot -> slot.kind().sort() + " " + slot.kind().width() + " " + slot.isDefinition())
                .toList();
    }
}
