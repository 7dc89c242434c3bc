package dev.lathe.targets.aarch64;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of system registers. Those that programs may read have their own, and each has one made of its numbers. */
final class Aarch64SystemRegisters {
    static final int NONE = -1;
    static final String FLOAT_CONTROL = "fpcr";

    private static final Pattern NUMBERED = Pattern.compile("s([23])_([0-7])_c(1[0-5]|\\d)_c(1[0-5]|\\d)_([0-7])");
    private static final int[] FIELD_SHIFTS = {14, 11, 7, 3, 0};

    private Aarch64SystemRegisters() {}

    static String name(int code) {
        return "s" + (code >> 14) + "_" + (code >> 11 & 7) + "_c" + (code >> 7 & 15) + "_c" + (code >> 3 & 15) + "_"
                + (code & 7);
    }

    static int named(String name) {
        Matcher fields = NUMBERED.matcher(numbered(name));
        if (!fields.matches()) {
            return NONE;
        }
        int code = 0;
        for (int field = 0; field < FIELD_SHIFTS.length; field++) {
            code |= Integer.parseInt(fields.group(field + 1)) << FIELD_SHIFTS[field];
        }
        return code;
    }

    private static String numbered(String name) {
        return switch (name) {
            case "midr_el1" -> "s3_0_c0_c0_0";
            case "mpidr_el1" -> "s3_0_c0_c0_5";
            case "id_aa64pfr0_el1" -> "s3_0_c0_c4_0";
            case "id_aa64isar0_el1" -> "s3_0_c0_c6_0";
            case "id_aa64isar1_el1" -> "s3_0_c0_c6_1";
            case "sp_el0" -> "s3_0_c4_c1_0";
            case "currentel" -> "s3_0_c4_c2_2";
            case "tpidr_el1" -> "s3_0_c13_c0_4";
            case "ctr_el0" -> "s3_3_c0_c0_1";
            case "dczid_el0" -> "s3_3_c0_c0_7";
            case "nzcv" -> "s3_3_c4_c2_0";
            case "daif" -> "s3_3_c4_c2_1";
            case FLOAT_CONTROL -> "s3_3_c4_c4_0";
            case "fpsr" -> "s3_3_c4_c4_1";
            case "pmccntr_el0" -> "s3_3_c9_c13_0";
            case "tpidr_el0" -> "s3_3_c13_c0_2";
            case "tpidrro_el0" -> "s3_3_c13_c0_3";
            case "cntfrq_el0" -> "s3_3_c14_c0_0";
            case "cntpct_el0" -> "s3_3_c14_c0_1";
            case "cntvct_el0" -> "s3_3_c14_c0_2";
            default -> name;
        };
    }
}
