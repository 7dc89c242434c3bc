package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Formats.EQ;
import static dev.lathe.targets.aarch64.Aarch64Formats.GE;
import static dev.lathe.targets.aarch64.Aarch64Formats.GT;
import static dev.lathe.targets.aarch64.Aarch64Formats.HI;
import static dev.lathe.targets.aarch64.Aarch64Formats.HS;
import static dev.lathe.targets.aarch64.Aarch64Formats.LE;
import static dev.lathe.targets.aarch64.Aarch64Formats.LO;
import static dev.lathe.targets.aarch64.Aarch64Formats.LS;
import static dev.lathe.targets.aarch64.Aarch64Formats.LT;
import static dev.lathe.targets.aarch64.Aarch64Formats.MI;
import static dev.lathe.targets.aarch64.Aarch64Formats.NE;
import static dev.lathe.targets.aarch64.Aarch64Formats.PL;
import static dev.lathe.targets.aarch64.Aarch64Formats.VC;
import static dev.lathe.targets.aarch64.Aarch64Formats.VS;

import dev.lathe.ir.Predicate;
import java.util.List;

/** The conditions on the flags, by their encodings. */
final class Aarch64Condition {
    static final int NONE = -1;

    private static final List<String> NAMES =
            List.of("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le");

    private Aarch64Condition() {}

    static int inverse(int condition) {
        return condition ^ 1;
    }

    static boolean isValid(long condition) {
        return condition >= 0 && condition < NAMES.size();
    }

    static String name(int condition) {
        return NAMES.get(condition);
    }

    static int named(String name) {
        return switch (name) {
            case "cs" -> HS;
            case "cc" -> LO;
            default -> NAMES.indexOf(name);
        };
    }

    /** What holds after a comparison if its predicate does; {@link #NONE} for those that one comparison cannot tell. */
    static int of(Predicate predicate) {
        return switch (predicate) {
            case EQ, FLOAT_OEQ -> EQ;
            case NE, FLOAT_UNE -> NE;
            case UGT, FLOAT_UGT -> HI;
            case UGE -> HS;
            case ULT -> LO;
            case ULE, FLOAT_OLE -> LS;
            case SGT, FLOAT_OGT -> GT;
            case SGE, FLOAT_OGE -> GE;
            case SLT, FLOAT_ULT -> LT;
            case SLE, FLOAT_ULE -> LE;
            case FLOAT_OLT -> MI;
            case FLOAT_UGE -> PL;
            case FLOAT_ORD -> VC;
            case FLOAT_UNO -> VS;
            case FLOAT_ONE, FLOAT_UEQ, FLOAT_TRUE, FLOAT_FALSE -> NONE;
        };
    }

    /** Values of N, Z, C and V under which a condition holds. */
    static int satisfyingFlags(int condition) {
        return switch (condition) {
            case MI, LT -> 0b1000;
            case EQ, LE -> 0b0100;
            case HS, HI -> 0b0010;
            case VS -> 0b0001;
            default -> 0;
        };
    }
}
