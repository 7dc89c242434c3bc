package dev.lathe.ir;

import java.util.List;
import java.util.Locale;

/**
 * The relation that a comparison tests.
 *
 * <p>A float predicate's ordinal is the set of outcomes for which it holds: 1 for equal, 2 for greater, 4 for less and
 * 8 for unordered.
 */
public enum Predicate implements Detail {
    FLOAT_FALSE,
    FLOAT_OEQ,
    FLOAT_OGT,
    FLOAT_OGE,
    FLOAT_OLT,
    FLOAT_OLE,
    FLOAT_ONE,
    FLOAT_ORD,
    FLOAT_UNO,
    FLOAT_UEQ,
    FLOAT_UGT,
    FLOAT_UGE,
    FLOAT_ULT,
    FLOAT_ULE,
    FLOAT_UNE,
    FLOAT_TRUE,
    EQ,
    NE,
    UGT,
    UGE,
    ULT,
    ULE,
    SGT,
    SGE,
    SLT,
    SLE;

    private static final List<Predicate> ALL = List.of(values());
    private static final int GREATER = 2;
    private static final int LESS = 4;

    public static Predicate ofOrdinal(int ordinal) {
        return ALL.get(ordinal);
    }

    public boolean isFloat() {
        return compareTo(FLOAT_TRUE) <= 0;
    }

    public boolean isSigned() {
        return compareTo(SGT) >= 0;
    }

    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    /** The word that follows {@code icmp} or {@code fcmp}. */
    public String spelling() {
        return name().substring(name().indexOf('_') + 1).toLowerCase(Locale.ROOT);
    }

    /** The predicate that holds exactly when this one does not. */
    public Predicate inverse() {
        return switch (this) {
            case EQ -> NE;
            case NE -> EQ;
            case UGT -> ULE;
            case UGE -> ULT;
            case ULT -> UGE;
            case ULE -> UGT;
            case SGT -> SLE;
            case SGE -> SLT;
            case SLT -> SGE;
            case SLE -> SGT;
            default -> ofOrdinal(FLOAT_TRUE.ordinal() - ordinal());
        };
    }

    /** The predicate that says the same with the operands exchanged. */
    public Predicate swapped() {
        return switch (this) {
            case EQ, NE -> this;
            case UGT, UGE, SGT, SGE -> ofOrdinal(ordinal() + 2);
            case ULT, ULE, SLT, SLE -> ofOrdinal(ordinal() - 2);
            default ->
                Integer.bitCount(ordinal() & (GREATER | LESS)) == 1 ? ofOrdinal(ordinal() ^ (GREATER | LESS)) : this;
        };
    }

    /** The same relation between unsigned numbers. */
    public Predicate unsigned() {
        return isSigned() ? ofOrdinal(ordinal() - SGT.ordinal() + UGT.ordinal()) : this;
    }

    /** Whether this integer predicate holds, given the sign of the comparison in its own signedness. */
    public boolean holdsFor(int order) {
        return switch (unsigned()) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case UGT -> order > 0;
            case UGE -> order >= 0;
            case ULT -> order < 0;
            case ULE -> order <= 0;
            default -> throw new IllegalStateException(this + " compares floats");
        };
    }
}
