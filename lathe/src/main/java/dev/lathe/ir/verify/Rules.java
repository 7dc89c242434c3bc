package dev.lathe.ir.verify;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Limits;
import dev.lathe.ir.Value;

/** What the verifiers say when a rule is broken. The diagnostics have no position yet. */
final class Rules {
    private Rules() {}

    static void require(boolean condition, String reason) {
        if (!condition) {
            throw new InvalidInputException(null, reason);
        }
    }

    static void requireType(Value value, IrType expected, String what) {
        if (!IrTypes.areEqual(value.type(), expected)) {
            throw new InvalidInputException(null, what + " has type '" + value.type() + "', not '" + expected + "'");
        }
    }

    /** Checks that a type is one that an operand or a result can have. */
    static void requireValueType(IrType type) {
        if (type instanceof IntegerType || type instanceof PointerType) {
            return;
        }
        if (!type.isSized() && type != MarkerType.TOKEN) {
            throw new InvalidInputException(null, "there are no values of type '" + type + "'");
        }
        Limits.check(type.leafCount(), Limits.VALUE_LEAVES, "the number of members in a value");
    }
}
