package dev.lathe.ir;

import java.util.List;

/** The wrap, exact and fast-math promises of an instruction, as bits. Machine IR keeps them unchanged. */
public final class Flags {
    public static final int NO_UNSIGNED_WRAP = 1;
    /** On address arithmetic, {@code nusw}. */
    public static final int NO_SIGNED_WRAP = 1 << 1;

    public static final int EXACT = 1 << 2;
    public static final int DISJOINT = 1 << 3;
    public static final int NON_NEGATIVE = 1 << 4;
    public static final int SAME_SIGN = 1 << 5;
    public static final int IN_BOUNDS = 1 << 6;
    public static final int NO_NANS = 1 << 7;
    public static final int NO_INFINITIES = 1 << 8;
    public static final int NO_SIGNED_ZEROS = 1 << 9;
    public static final int ALLOW_RECIPROCAL = 1 << 10;
    public static final int ALLOW_CONTRACTION = 1 << 11;
    public static final int APPROXIMATE_FUNCTIONS = 1 << 12;
    public static final int ALLOW_REASSOCIATION = 1 << 13;

    public static final int FAST_MATH = (ALLOW_REASSOCIATION << 1) - NO_NANS;
    public static final int ALL = (ALLOW_REASSOCIATION << 1) - 1;

    /** How IR spells each flag, lowest bit first. */
    public static final List<String> SPELLINGS = List.of(
            "nuw",
            "nsw",
            "exact",
            "disjoint",
            "nneg",
            "samesign",
            "inbounds",
            "nnan",
            "ninf",
            "nsz",
            "arcp",
            "contract",
            "afn",
            "reassoc");

    private Flags() {}
}
