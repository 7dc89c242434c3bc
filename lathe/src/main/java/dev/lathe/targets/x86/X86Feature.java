package dev.lathe.targets.x86;

import org.jspecify.annotations.Nullable;

/** The extensions of x86-64 that Lathe can use. SSE2 is always there. */
enum X86Feature {
    SSE3("sse3", null),
    SSSE3("ssse3", SSE3),
    SSE4_1("sse4.1", SSSE3),
    SSE4_2("sse4.2", SSE4_1),
    AVX("avx", SSE4_2),
    AVX2("avx2", AVX),
    FMA("fma", AVX),
    F16C("f16c", AVX),
    /** None of its instructions is used, but it changes how vectors of 512 bits are passed. */
    AVX512F("avx512f", AVX2),
    AES("aes", null),
    PCLMUL("pclmul", null),
    VAES("vaes", AVX2),
    VPCLMULQDQ("vpclmulqdq", AVX),
    SHA("sha", null),
    CRC32("crc32", null),
    POPCNT("popcnt", null),
    LZCNT("lzcnt", null),
    BMI("bmi", null),
    BMI2("bmi2", null),
    MOVBE("movbe", null),
    ADX("adx", null),
    CX16("cx16", null),
    RDRND("rdrnd", null),
    RDSEED("rdseed", null),
    XSAVE("xsave", null),
    PRFCHW("prfchw", null);

    private final String spelling;
    private final @Nullable X86Feature prerequisite;

    X86Feature(String spelling, @Nullable X86Feature prerequisite) {
        this.spelling = spelling;
        this.prerequisite = prerequisite;
    }

    /** The feature that {@code -mattr} spells this way. */
    static @Nullable X86Feature named(String spelling) {
        for (X86Feature feature : values()) {
            if (feature.spelling.equals(spelling)) {
                return feature;
            }
        }
        return null;
    }

    String spelling() {
        return spelling;
    }

    /** This feature and all that it builds on, as bits by ordinal. */
    long withPrerequisites() {
        return 1L << ordinal() | (prerequisite == null ? 0 : prerequisite.withPrerequisites());
    }
}
