package dev.lathe.ir;

import java.util.List;
import java.util.Objects;

/** Compares values. */
public final class IrValues {
    private IrValues() {}

    /** Whether two operands are one local value or global, or constants that are written alike. */
    @SuppressWarnings("ReferenceEquality") // A shortcut.
    public static boolean areSame(Value left, Value right) {
        if (left == right) {
            return true;
        } else if (left.getClass() != right.getClass() || !left.type().equals(right.type())) {
            return false;
        } else if (left instanceof Constant.Scalar first && right instanceof Constant.Scalar second) {
            return first.bits() == second.bits() && Objects.equals(first.wide(), second.wide());
        } else if (left instanceof Constant.Undefined first && right instanceof Constant.Undefined second) {
            return first.poison() == second.poison();
        } else if (left instanceof Constant.Splat first && right instanceof Constant.Splat second) {
            return areSame(first.element(), second.element());
        } else if (left instanceof Constant.Aggregate first && right instanceof Constant.Aggregate second) {
            return areAllSame(first.elements(), second.elements());
        } else if (left instanceof Constant.Expression first && right instanceof Constant.Expression second) {
            return areSameExpression(first.instruction(), second.instruction());
        }
        return left instanceof Constant.Zero || left.equals(right);
    }

    private static boolean areAllSame(List<? extends Value> left, List<? extends Value> right) {
        boolean same = left.size() == right.size();
        for (int index = 0; same && index < left.size(); index++) {
            same = areSame(left.get(index), right.get(index));
        }
        return same;
    }

    private static boolean areSameExpression(IrInstruction left, IrInstruction right) {
        return left.opcode() == right.opcode()
                && areAllSame(left.operands(), right.operands())
                && Objects.equals(left.detail(), right.detail());
    }
}
