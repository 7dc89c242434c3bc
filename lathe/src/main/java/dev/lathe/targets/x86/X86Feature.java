package dev.lathe.targets.x86;

import java.util.Locale;

/** The extensions of x86-64 that Lathe can use, by the names that rows of the instruction table ask for. */
enum X86Feature {
    SSE2,
    SSE3,
    SSSE3,
    SSE4_1,
    SSE4_2,
    AVX,
    AVX2,
    FMA,
    F16C,
    /** None of its instructions is used, but it changes how vectors of 512 bits are passed. */
    AVX512F,
    AES,
    PCLMUL,
    VAES,
    VPCLMULQDQ,
    SHA,
    CRC32,
    POPCNT,
    LZCNT,
    BMI,
    BMI2,
    MOVBE,
    ADX,
    CX16,
    RDRND,
    RDSEED,
    XSAVE,
    PRFCHW;

    /** How {@code -mattr} spells it. */
    String spelling() {
        return name().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}
