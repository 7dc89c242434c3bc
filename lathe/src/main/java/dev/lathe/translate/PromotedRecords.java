package dev.lathe.translate;

import dev.lathe.ir.Body;
import dev.lathe.ir.Constants;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Value;
import dev.lathe.ir.debug.DebugExpression;
import dev.lathe.ir.debug.DebugRecord;
import dev.lathe.support.FixedList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Carries debug records over into the copy that {@link VariablePromotion} makes. A variable that was declared to lie in
 * a promoted alloca gets a record of its value at each store and each phi instead.
 */
final class PromotedRecords {
    private final Variables variables;
    /** By promoted variable, the records that declare what it is in the source. */
    private final Map<Integer, List<DebugRecord>> declarations = new HashMap<>();
    /** These wait for the next instruction that is kept. */
    private final List<DebugRecord> waiting = new ArrayList<>();

    PromotedRecords(Body body, Variables variables) {
        this.variables = variables;
        for (IrBlock block : body.blocks()) {
            FixedList<IrInstruction> instructions = block.instructions();
            for (int index = 0; index < instructions.size(); index++) {
                if (!instructions.get(index).debugRecords().isEmpty()) {
                    instructions.get(index).debugRecords().forEach(this::noteDeclaration);
                }
            }
        }
    }

    /** An expression on the address means nothing for the value, so such a variable is lost. */
    private void noteDeclaration(DebugRecord record) {
        int variable = variableIn(record);
        if (variable != Variables.NONE
                && DebugExpression.of(record.expression()).words().isEmpty()) {
            declarations.computeIfAbsent(variable, _ -> new ArrayList<>(1)).add(record);
        }
    }

    private int variableIn(DebugRecord record) {
        return record.kind() == DebugRecord.Kind.DECLARE && record.values().size() == 1
                ? variables.at(record.values().getFirst())
                : Variables.NONE;
    }

    /** Takes the records before an instruction of the original. {@code copies} has what stands for each value so far. */
    void pass(IrInstruction original, Value[] copies) {
        for (int index = 0; index < original.debugRecords().size(); index++) {
            DebugRecord record = original.debugRecords().get(index);
            if (variableIn(record) == Variables.NONE) {
                waiting.add(record.map(value -> value instanceof LocalValue local
                        ? Objects.requireNonNullElse(copies[local.id()], Constants.undefined(IntegerType.I1, true))
                        : value));
            }
        }
    }

    void assign(int variable, Value value) {
        if (declarations.isEmpty()) {
            return;
        }
        for (DebugRecord declaration : declarations.getOrDefault(variable, List.of())) {
            waiting.add(declaration.withValue(value));
        }
    }

    void attachTo(IrInstruction copy) {
        if (!waiting.isEmpty() && !Entrances.dependsOnArrival(copy)) {
            waiting.forEach(copy::addDebugRecord);
            waiting.clear();
        }
    }
}
