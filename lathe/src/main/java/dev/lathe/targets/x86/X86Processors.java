package dev.lathe.targets.x86;

import dev.lathe.target.KernelProcessorInfo;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The features that processor names stand for, as far as Lathe uses them. */
final class X86Processors {
    private static final String LEVEL_2 = "sse4.2,crc32,popcnt,cx16";
    private static final String LEVEL_3 = LEVEL_2 + ",avx2,fma,f16c,bmi,bmi2,lzcnt,movbe,xsave";
    private static final String AVX512 = ",avx512f";
    private static final String CRYPTO = ",aes,pclmul";
    private static final String BROADWELL = LEVEL_3 + ",pclmul,rdrnd,rdseed,adx,prfchw";

    /** Read once, and only if asked for. */
    private static final class HostProcessor {
        static final String FEATURES = hostFeatures();
    }

    private X86Processors() {}

    /** Null for a name that is not known. */
    static @Nullable X86Features featuresOf(String processor) {
        String list = switch (processor) {
            case "", "generic", "x86-64", "k8", "opteron", "athlon64" -> "";
            case "nocona", "k8-sse3", "opteron-sse3", "athlon64-sse3" -> "sse3,cx16";
            case "amdfam10", "barcelona" -> "sse3,cx16,popcnt,lzcnt";
            case "core2", "atom", "bonnell" -> "ssse3,cx16";
            case "btver1" -> "ssse3,cx16,popcnt,lzcnt";
            case "penryn" -> "sse4.1,cx16";
            case "x86-64-v2", "nehalem", "corei7" -> LEVEL_2;
            case "westmere" -> LEVEL_2 + ",pclmul";
            case "silvermont", "slm" -> LEVEL_2 + ",pclmul,movbe";
            case "goldmont", "goldmont-plus", "tremont" -> LEVEL_2 + CRYPTO + ",movbe,sha,xsave";
            case "sandybridge", "corei7-avx" -> LEVEL_2 + ",avx,pclmul,xsave";
            case "ivybridge", "core-avx-i" -> LEVEL_2 + ",avx,pclmul,xsave,f16c,rdrnd";
            case "bdver1" -> LEVEL_2 + CRYPTO + ",avx,lzcnt,xsave";
            case "bdver2", "bdver3" -> LEVEL_2 + CRYPTO + ",avx,lzcnt,xsave,f16c,fma,bmi";
            case "btver2" -> LEVEL_2 + CRYPTO + ",avx,lzcnt,xsave,f16c,bmi,movbe";
            case "x86-64-v3" -> LEVEL_3;
            case "x86-64-v4" -> LEVEL_3 + AVX512;
            case "haswell", "core-avx2" -> LEVEL_3 + ",pclmul,rdrnd";
            case "bdver4" -> LEVEL_3 + CRYPTO;
            case "broadwell" -> BROADWELL;
            case "skylake" -> BROADWELL + CRYPTO;
            case "skylake-avx512", "skx", "cascadelake", "cooperlake" -> BROADWELL + CRYPTO + AVX512;
            case "alderlake",
                    "raptorlake",
                    "meteorlake",
                    "arrowlake",
                    "lunarlake",
                    "sierraforest",
                    "znver1",
                    "znver2",
                    "znver3" -> BROADWELL + CRYPTO + ",sha";
            case "cannonlake",
                    "icelake-client",
                    "icelake-server",
                    "tigerlake",
                    "rocketlake",
                    "sapphirerapids",
                    "emeraldrapids",
                    "graniterapids",
                    "znver4",
                    "znver5" -> BROADWELL + CRYPTO + AVX512 + ",sha";
            case "native" -> HostProcessor.FEATURES;
            default -> null;
        };
        return list == null ? null : X86Features.BASELINE.with(list);
    }

    /** Where the system does not say, this gives the baseline. */
    private static String hostFeatures() {
        return KernelProcessorInfo.features("flags").stream()
                .map(X86Processors::fromKernelName)
                .collect(Collectors.joining(","));
    }

    private static String fromKernelName(String flag) {
        return switch (flag) {
            case "pni" -> "sse3";
            case "sse4_1" -> "sse4.1";
            case "sse4_2" -> "sse4.2,crc32";
            case "abm" -> "lzcnt";
            case "bmi1" -> "bmi";
            case "pclmulqdq" -> "pclmul";
            case "sha_ni" -> "sha";
            case "rdrand" -> "rdrnd";
            case "3dnowprefetch" -> "prfchw";
            default -> flag;
        };
    }
}
