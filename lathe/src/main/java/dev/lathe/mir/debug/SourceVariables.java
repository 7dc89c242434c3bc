package dev.lathe.mir.debug;

import dev.lathe.ir.debug.DebugExpression;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function's variables, their parts, and all that is ever assigned to those. */
public final class SourceVariables {
    /** Each assignment looks at all parts of its variable, so one that is cut into more loses the rest. */
    private static final int MOST_PARTS = 128;

    private final Lineage lineage;
    private final Map<Occurrence, SourceVariable> byOccurrence = new HashMap<>();
    private final List<SourceVariable> variables = new ArrayList<>();
    private final List<VariablePart> parts = new ArrayList<>();
    private final List<Assignment> assignments = new ArrayList<>();

    SourceVariables(Lineage lineage) {
        this.lineage = lineage;
    }

    /** In the order of their numbers. */
    public List<SourceVariable> all() {
        return variables;
    }

    /** In the order of their numbers. */
    public List<VariablePart> parts() {
        return parts;
    }

    public boolean contains(Occurrence occurrence) {
        return byOccurrence.containsKey(occurrence);
    }

    public SourceVariable variableOf(Occurrence occurrence) {
        SourceVariable variable = byOccurrence.get(occurrence);
        if (variable == null) {
            variable = new SourceVariable(variables.size(), occurrence);
            byOccurrence.put(occurrence, variable);
            variables.add(variable);
        }
        return variable;
    }

    /** The part that an expression is about; null if the variable has too many. */
    public @Nullable VariablePart partOf(SourceVariable variable, DebugExpression expression) {
        for (VariablePart part : variable.parts()) {
            if (part.offset() == expression.offset() && part.size() == expression.size()) {
                return part;
            }
        }
        if (variable.parts().size() >= MOST_PARTS && expression.size() != 0) {
            return null;
        }
        VariablePart part = new VariablePart(parts.size(), variable, expression.offset(), expression.size());
        parts.add(part);
        variable.parts().add(part);
        return part;
    }

    /** Gives the assignment a number, from 1. */
    public int add(Assignment assignment) {
        assignments.add(assignment);
        return assignments.size();
    }

    public int assignmentCount() {
        return assignments.size();
    }

    public Assignment assignment(int number) {
        return assignments.get(number - 1);
    }

    void replace(int number, Assignment assignment) {
        assignments.set(number - 1, assignment);
    }

    /** Puts all assignments in terms of the registers that are defined now, and adds those to a list. */
    public void trace(IntList registers) {
        for (int number = 1; number <= assignments.size(); number++) {
            Assignment assignment = assignment(number);
            List<Quantity> traced = new ArrayList<>(assignment.operands().size());
            for (Quantity operand : assignment.operands()) {
                traced.add(lineage.trace(operand));
                traced.getLast().addRegisters(registers);
            }
            replace(number, assignment.withOperands(traced));
        }
    }
}
