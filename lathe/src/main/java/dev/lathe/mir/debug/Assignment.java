package dev.lathe.mir.debug;

import dev.lathe.ir.debug.DebugExpression;
import java.util.List;

/**
 * What a part of a variable is.
 *
 * @param inMemory whether the expression gives its address, whatever the expression ends in
 */
public record Assignment(VariablePart part, List<Quantity> operands, DebugExpression expression, boolean inMemory) {
    public Assignment withOperands(List<Quantity> others) {
        return new Assignment(part, others, expression, inMemory);
    }
}
