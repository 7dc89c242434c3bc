package dev.lathe.targets.x86;

import java.util.List;

/** The conditions of {@code JCC}, {@code SETCC} and {@code CMOV}, which are immediates with the hardware's codes. */
public final class X86Condition {
    public static final int OVERFLOW = 0;
    public static final int NO_OVERFLOW = 1;
    public static final int BELOW = 2;
    public static final int ABOVE_OR_EQUAL = 3;
    public static final int EQUAL = 4;
    public static final int NOT_EQUAL = 5;
    public static final int BELOW_OR_EQUAL = 6;
    public static final int ABOVE = 7;
    public static final int SIGN = 8;
    public static final int NO_SIGN = 9;
    public static final int PARITY = 10;
    public static final int NO_PARITY = 11;
    public static final int LESS = 12;
    public static final int GREATER_OR_EQUAL = 13;
    public static final int LESS_OR_EQUAL = 14;
    public static final int GREATER = 15;

    /** Floats are unordered or differ. Only for {@code JCC}, which takes two jumps for it. */
    public static final int NOT_EQUAL_OR_PARITY = 16;
    /** Floats are ordered and equal. Only for {@code JCC}, which takes two jumps for it. */
    public static final int EQUAL_AND_NO_PARITY = 17;

    /** Each condition's spellings in a mnemonic; the first is the one that is printed. */
    private static final String[] SPELLINGS = {
        "o",
        "no",
        "b c nae",
        "ae nc nb",
        "e z",
        "ne nz",
        "be na",
        "a nbe",
        "s",
        "ns",
        "p pe",
        "np po",
        "l nge",
        "ge nl",
        "le ng",
        "g nle"
    };

    private X86Condition() {}

    /** The condition that holds exactly when this one does not. */
    public static int inverse(int condition) {
        return condition ^ 1;
    }

    /** The condition that a mnemonic spells in this way, or -1. */
    static int named(String spelling) {
        int condition = GREATER;
        while (condition >= 0 && !spellings(condition).contains(spelling)) {
            condition--;
        }
        return condition;
    }

    /** How a mnemonic may spell one of the sixteen conditions of the hardware; the first is the one that is printed. */
    static List<String> spellings(int condition) {
        return List.of(SPELLINGS[condition].split(" ", -1));
    }
}
