package dev.lathe.targets.x86;

import dev.lathe.target.FeatureTable;
import dev.lathe.target.MachineChoice;
import java.util.Set;

/** A set of {@link X86Feature}s, one bit each. */
record X86Features(long bits) {
    /** The refused features forbid registers that Lathe relies on, or ask for hardening that it lacks. */
    static final FeatureTable TABLE = new FeatureTable("x86-64 with SSE2", """
            required sse sse2
            refused soft-float retpoline* lvi-* seses harden-sls-*
            ignored 64bit x87 mmx sse4a cmov cx8 fxsr sahf nopl fma4 xop tbm lwp gfni rtm pku shstk fsgsbase invpcid rdpid
              rdpru clzero clwb clflushopt cldemote wbnoinvd mwaitx waitpkg serialize movdiri movdir64b ermsb fsrm evex512
              vzeroupper xsave* avx10* avxvnni* avxifma avxneconvert amx-* slow-* fast-* prefer-*

            feature aes pclmul sha crc32 popcnt lzcnt bmi bmi2 movbe adx cx16 rdrnd rdseed xsave prfchw
            feature sse2 = sse
            feature sse3 = sse2
            feature ssse3 = sse3
            feature sse4.1 = ssse3
            feature sse4.2 = sse4.1
            feature avx = sse4.2
            feature avx2 fma f16c vpclmulqdq = avx
            feature vaes = avx2
            feature avx512f = avx2 fma f16c
            feature avx512* = avx512f

            processor generic x86-64 k8 opteron athlon64
            processor nocona k8-sse3 opteron-sse3 athlon64-sse3 = sse3 cx16
            processor amdfam10 barcelona = nocona popcnt lzcnt
            processor core2 atom bonnell = ssse3 cx16
            processor btver1 = core2 popcnt lzcnt
            processor penryn = sse4.1 cx16
            processor x86-64-v2 nehalem corei7 = sse4.2 crc32 popcnt cx16
            processor westmere = nehalem pclmul
            processor silvermont slm = westmere movbe
            processor goldmont goldmont-plus tremont = silvermont aes sha xsave
            processor sandybridge corei7-avx = westmere avx xsave
            processor ivybridge core-avx-i = sandybridge f16c rdrnd
            processor bdver1 = sandybridge aes lzcnt
            processor bdver2 bdver3 = bdver1 f16c fma bmi
            processor btver2 = bdver1 f16c bmi movbe
            processor x86-64-v3 = x86-64-v2 avx2 fma f16c bmi bmi2 lzcnt movbe xsave
            processor x86-64-v4 = x86-64-v3 avx512f
            processor bdver4 = x86-64-v3 aes pclmul
            processor haswell core-avx2 = x86-64-v3 pclmul rdrnd
            processor broadwell = haswell rdseed adx prfchw
            processor skylake = broadwell aes
            processor skylake-avx512 skx cascadelake cooperlake = skylake avx512f
            processor alderlake raptorlake meteorlake arrowlake lunarlake sierraforest znver1 znver2 znver3 = skylake sha
            processor cannonlake icelake-client icelake-server tigerlake rocketlake sapphirerapids emeraldrapids
              graniterapids znver4 znver5 = skylake avx512f sha

            host flags
            kernel pni = sse3
            kernel sse4_1 = sse4.1
            kernel sse4_2 = sse4.2 crc32
            kernel abm = lzcnt
            kernel bmi1 = bmi
            kernel pclmulqdq = pclmul
            kernel sha_ni = sha
            kernel rdrand = rdrnd
            kernel 3dnowprefetch = prfchw
            """);

    static X86Features of(MachineChoice choice) {
        Set<String> present = TABLE.resolve(choice.processor(), choice.features());
        long bits = 0;
        for (X86Feature feature : X86Feature.values()) {
            bits |= present.contains(feature.spelling()) ? 1L << feature.ordinal() : 0;
        }
        return new X86Features(bits);
    }

    boolean has(X86Feature feature) {
        return (bits & 1L << feature.ordinal()) != 0;
    }
}
