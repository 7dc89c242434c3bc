package dev.lathe.generator;

import dev.lathe.generator.Machine.Kind;
import dev.lathe.generator.Machine.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One instruction of a machine. */
final class Row {
    /** Keep the constants in step with {@code dev.lathe.mir.Operand.Constraint}. */
    enum Constraint {
        REGISTER,
        TIED,
        FIXED,
        ANYWHERE,
        STACK
    }

    /** An operand, where a compound one counts once. An updated register is a definition and a use of one name. */
    record Slot(
            String name,
            Kind kind,
            boolean isDefinition,
            boolean isEarly,
            Constraint constraint,
            @Nullable Register fixed) {}

    /** A claim that this row is {@code row} with its {@code operand} in memory. */
    record Fold(String row, String operand) {}

    final Statement statement;
    final String name;
    /** Definitions first. */
    final List<Slot> operands = new ArrayList<>();
    /** The printed template and then the aliases, with operands by index; none for a pseudo-instruction. */
    final List<String> templates = new ArrayList<>();

    final Set<String> properties = new TreeSet<>();
    final List<String> features = new ArrayList<>();
    /** The name of the twin under each relation. */
    final Map<String, String> twins = new TreeMap<>();

    final List<Fold> folds = new ArrayList<>();
    /** The twin that has an operand in memory, by that operand's index. */
    final Map<Integer, Row> memoryTwins = new TreeMap<>();

    Format.Encoding encoding = Format.Encoding.NONE;
    int traits;
    int latency = 1;

    Row(Statement statement, String name) {
        this.statement = statement;
        this.name = name;
    }

    /** The index in an instruction of the first operand or part ({@code rm_base}) of this name, or -1. */
    int indexOf(String operandName) {
        int index = 0;
        for (Slot slot : operands) {
            if (slot.name().equals(operandName)) {
                return index;
            }
            for (int part = 0; part < slot.kind().parts().size(); part++) {
                if (operandName.equals(
                        slot.name() + "_" + slot.kind().parts().get(part).name())) {
                    return index + part;
                }
            }
            index += slot.kind().width();
        }
        return -1;
    }
}
