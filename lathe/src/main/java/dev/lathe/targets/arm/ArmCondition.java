package dev.lathe.targets.arm;

import dev.lathe.ir.Predicate;
import java.util.List;

/** The conditions under which an instruction runs, as the hardware numbers them. */
final class ArmCondition {
    static final int EQUAL = 0;
    static final int NOT_EQUAL = 1;
    /** Also "not below", and "no borrow". */
    static final int CARRY = 2;

    static final int NO_CARRY = 3;
    static final int NEGATIVE = 4;
    static final int NOT_NEGATIVE = 5;
    static final int OVERFLOW = 6;
    static final int NO_OVERFLOW = 7;
    static final int ABOVE = 8;
    static final int NOT_ABOVE = 9;
    static final int NOT_LESS = 10;
    static final int LESS = 11;
    static final int GREATER = 12;
    static final int NOT_GREATER = 13;
    static final int ALWAYS = 14;

    private static final List<String> SUFFIXES =
            List.of("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al");

    private ArmCondition() {}

    static int inverse(int condition) {
        return condition ^ 1;
    }

    /** What follows a mnemonic. */
    static String suffix(int condition) {
        return condition == ALWAYS ? "" : SUFFIXES.get(condition);
    }

    /** The condition of a suffix, or -1. */
    static int named(String suffix) {
        return switch (suffix) {
            case "cs" -> CARRY;
            case "cc" -> NO_CARRY;
            default -> SUFFIXES.indexOf(suffix);
        };
    }

    /** What holds after a comparison if the predicate does. Unordered floats set the carry and the overflow flags. */
    static int of(Predicate predicate) {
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
            default -> throw new IllegalStateException("no condition tests " + predicate);
        };
    }
}
