package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import org.jspecify.annotations.Nullable;

/**
 * A question about scalars that other booleans may answer: {@code left predicate right}, or without a predicate whether
 * {@code left} is true.
 */
record Condition(RegisterTable registers, @Nullable Predicate predicate, int left, int right) {
    static Condition of(RegisterTable registers, int value) {
        Instruction definition = registers.definition(value);
        return definition.operation() == Operation.COMPARE
                ? new Condition(registers, definition.predicate(), definition.register(1), definition.register(2))
                : new Condition(registers, null, value, NO_REGISTER);
    }

    /** The answer, given that the boolean {@code fact} is {@code truth}. */
    Verdict given(int fact, boolean truth) {
        if (predicate == null) {
            return fact == left ? Verdict.of(truth) : Verdict.UNKNOWN;
        }
        Instruction compare = registers.definition(fact);
        if (compare.operation() != Operation.COMPARE) {
            return Verdict.UNKNOWN;
        }
        Predicate known = truth ? compare.predicate() : compare.predicate().inverse();
        if (compare.register(1) == right && compare.register(2) == left) {
            return ofSameOperands(known.swapped(), predicate);
        }
        if (compare.register(1) != left) {
            return Verdict.UNKNOWN;
        }
        if (compare.register(2) == right) {
            return ofSameOperands(known, predicate);
        }
        int width = registers.type(left).bits();
        ValueRange range =
                width <= Long.SIZE && registers.isConstant(right) && registers.isConstant(compare.register(2))
                        ? ValueRange.where(known, registers.constantValue(compare.register(2)), width)
                        : null;
        return range == null ? Verdict.UNKNOWN : range.decide(predicate, registers.constantValue(right));
    }

    private static Verdict ofSameOperands(Predicate known, Predicate asked) {
        if (known.isSigned() != asked.isSigned() && !known.isEquality() && !asked.isEquality()) {
            return Verdict.UNKNOWN;
        }
        boolean mayHold = false;
        boolean mayFail = false;
        for (int order = -1; order <= 1; order++) {
            mayHold |= known.holdsFor(order) && asked.holdsFor(order);
            mayFail |= known.holdsFor(order) && !asked.holdsFor(order);
        }
        return mayHold && mayFail ? Verdict.UNKNOWN : Verdict.of(mayHold);
    }
}
