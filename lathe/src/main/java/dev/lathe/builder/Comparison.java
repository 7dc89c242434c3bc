package dev.lathe.builder;

import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The relation that {@link ArithmeticBuilder#compare} tests. The first six take integers as signed, and treat floats as
 * Java's operators do: with a NaN only {@link #NOT_EQUAL} holds.
 */
public enum Comparison {
    /** The operands are equal. */
    EQUAL(Predicate.EQ, Predicate.FLOAT_OEQ),
    /** The operands are not equal. */
    NOT_EQUAL(Predicate.NE, Predicate.FLOAT_UNE),
    /** The left is less. */
    LESS(Predicate.SLT, Predicate.FLOAT_OLT),
    /** The left is less or equal. */
    LESS_OR_EQUAL(Predicate.SLE, Predicate.FLOAT_OLE),
    /** The left is greater. */
    GREATER(Predicate.SGT, Predicate.FLOAT_OGT),
    /** The left is greater or equal. */
    GREATER_OR_EQUAL(Predicate.SGE, Predicate.FLOAT_OGE),
    /** The left is less, as an unsigned integer or a pointer. */
    UNSIGNED_LESS(Predicate.ULT, null),
    /** The left is less or equal, as an unsigned integer or a pointer. */
    UNSIGNED_LESS_OR_EQUAL(Predicate.ULE, null),
    /** The left is greater, as an unsigned integer or a pointer. */
    UNSIGNED_GREATER(Predicate.UGT, null),
    /** The left is greater or equal, as an unsigned integer or a pointer. */
    UNSIGNED_GREATER_OR_EQUAL(Predicate.UGE, null),
    /** Either float is NaN. */
    UNORDERED(null, Predicate.FLOAT_UNO),
    /** The floats are equal, or either is NaN. */
    UNORDERED_OR_EQUAL(null, Predicate.FLOAT_UEQ);

    private final @Nullable Predicate forIntegers;
    private final @Nullable Predicate forFloats;

    Comparison(@Nullable Predicate forIntegers, @Nullable Predicate forFloats) {
        this.forIntegers = forIntegers;
        this.forFloats = forFloats;
    }

    Predicate predicate(IrType type) {
        Predicate predicate = type.scalar() instanceof FloatType ? forFloats : forIntegers;
        if (predicate == null) {
            throw new IllegalArgumentException(this + " does not compare values of type '" + type + "'");
        }
        return predicate;
    }
}
