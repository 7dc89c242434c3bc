package dev.lathe.mir.debug;

import dev.lathe.ir.debug.DebugExpression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a part of a variable is.
 *
 * @param inMemory whether the expression gives its address, whatever the expression ends in
 */
public record Assignment(VariablePart part, List<Quantity> operands, DebugExpression expression, boolean inMemory) {
    // Written out, because the generated methods are slow until the JVM has warmed up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Assignment that
                && part == that.part
                && inMemory == that.inMemory
                && expression.words().equals(that.expression.words())
                && operands.equals(that.operands);
    }

    @Override
    public int hashCode() {
        Quantity first = operands.isEmpty() ? Quantity.Unknown.VALUE : operands.getFirst();
        long value = first instanceof Quantity.Held held
                ? held.register()
                : first instanceof Quantity.Fixed fixed ? fixed.value() : 0;
        return (part.number() * 8191 + Long.hashCode(value)) * 31
                + expression.words().hashCode();
    }

    public Assignment withOperands(List<Quantity> others) {
        return new Assignment(part, others, expression, inMemory);
    }
}
