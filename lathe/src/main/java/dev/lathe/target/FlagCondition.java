package dev.lathe.target;

import dev.lathe.ir.Predicate;
import java.util.List;

/** The conditions on the four flags N, Z, C and V, for the machines that number and spell them in this way. */
public final class FlagCondition {
    public static final int NONE = -1;

    public static final int EQUAL = 0;
    public static final int NOT_EQUAL = 1;

    /** Also "not below", and "no borrow". */
    public static final int CARRY = 2;

    public static final int NO_CARRY = 3;
    public static final int NEGATIVE = 4;
    public static final int NOT_NEGATIVE = 5;
    public static final int OVERFLOW = 6;
    public static final int NO_OVERFLOW = 7;
    public static final int ABOVE = 8;
    public static final int NOT_ABOVE = 9;
    public static final int NOT_LESS = 10;
    public static final int LESS = 11;
    public static final int GREATER = 12;
    public static final int NOT_GREATER = 13;
    public static final int ALWAYS = 14;

    private static final List<String> NAMES =
            List.of("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al");

    private FlagCondition() {}

    public static int inverse(int condition) {
        return condition ^ 1;
    }

    /** Whether a number is a condition that depends on the flags, and so has an inverse. */
    public static boolean isTest(long condition) {
        return condition >= 0 && condition < ALWAYS;
    }

    /** Whether it asks only if a result is zero, or only for its sign. */
    public static boolean isZeroOrSign(long condition) {
        return (condition & ~1) == EQUAL || (condition & ~1) == NEGATIVE;
    }

    public static String name(int condition) {
        return NAMES.get(condition);
    }

    public static int named(String name) {
        return switch (name) {
            case "cs" -> CARRY;
            case "cc" -> NO_CARRY;
            default -> NAMES.indexOf(name);
        };
    }

    /** What holds after a comparison if its predicate does, or {@link #NONE}. Unordered floats set C and V. */
    public static int of(Predicate predicate) {
        return switch (predicate) {
            case EQ, FLOAT_OEQ -> EQUAL;
            case NE, FLOAT_UNE -> NOT_EQUAL;
            case UGE -> CARRY;
            case ULT -> NO_CARRY;
            case FLOAT_OLT -> NEGATIVE;
            case FLOAT_UGE -> NOT_NEGATIVE;
            case FLOAT_UNO -> OVERFLOW;
            case FLOAT_ORD -> NO_OVERFLOW;
            case UGT, FLOAT_UGT -> ABOVE;
            case ULE, FLOAT_OLE -> NOT_ABOVE;
            case SGE, FLOAT_OGE -> NOT_LESS;
            case SLT, FLOAT_ULT -> LESS;
            case SGT, FLOAT_OGT -> GREATER;
            case SLE, FLOAT_ULE -> NOT_GREATER;
            case FLOAT_ONE, FLOAT_UEQ, FLOAT_TRUE, FLOAT_FALSE -> NONE;
        };
    }

    /** Values of N, Z, C and V under which a condition holds. */
    public static int satisfyingFlags(int condition) {
        return switch (condition) {
            case NEGATIVE, LESS -> 0b1000;
            case EQUAL, NOT_GREATER -> 0b0100;
            case CARRY, ABOVE -> 0b0010;
            case OVERFLOW -> 0b0001;
            default -> 0;
        };
    }

    /** The bound with which an order of the other strictness says the same, unless the step to it wraps around. */
    public static long neighbourOf(Predicate order, long bound) {
        return order.holdsFor(0) == order.holdsFor(1) ? bound - 1 : bound + 1;
    }

    /** As {@link #of}, after a comparison with {@link #neighbourOf the neighbour} of the bound. */
    public static int againstNeighbour(Predicate order) {
        return of(order.inverse().swapped());
    }
}
