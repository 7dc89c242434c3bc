package dev.lathe.targets.x86;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.target.MachineChoice;
import java.util.List;

/** A set of {@link X86Feature}s, one bit each. */
record X86Features(long bits) {
    static final X86Features BASELINE = new X86Features(0);

    /** Features that are always there, or that only allow instructions or tunings which Lathe has no use for. */
    private static final String HARMLESS =
            "64bit|x87|mmx|sse|sse2|sse4a|cmov|cx8|fxsr|sahf|nopl|fma4|xop|tbm|lwp|gfni|rtm|pku|shstk|fsgsbase|invpcid|rdpid|rdpru|clzero|clwb|clflushopt|cldemote|wbnoinvd|mwaitx|waitpkg|serialize|movdiri|movdir64b|ermsb|fsrm|evex512|vzeroupper|xsave.*|avx.+|amx-.*|slow-.*|fast-.*|prefer-.*";

    /** These forbid registers that Lathe relies on, or ask for hardening that it lacks. */
    private static final List<String> REFUSED =
            List.of("-sse", "-sse2", "+soft-float", "+retpoline", "+lvi-", "+seses", "+harden-sls-");

    boolean has(X86Feature feature) {
        return (bits & 1L << feature.ordinal()) != 0;
    }

    /** Applies a list such as {@code +avx2,-fma} from left to right. Features that Lathe never uses are passed over. */
    X86Features with(String list) {
        long result = bits;
        for (MachineChoice.Feature entry : MachineChoice.entries(list)) {
            refuseIfImpossible(entry.toString());
            boolean removes = !entry.isOn();
            String name = entry.name();
            // Every AVX-512 extension implies these, and the code for them is right on such a processor.
            if (name.startsWith("avx512") && !removes) {
                result = new X86Features(result).with("+fma,+f16c").bits | X86Feature.AVX512F.withPrerequisites();
            }
            X86Feature feature = X86Feature.named(name);
            if (feature != null) {
                result = removes ? result & ~dependents(feature) : result | feature.withPrerequisites();
            }
        }
        return new X86Features(result);
    }

    private static void refuseIfImpossible(String entry) {
        for (String refused : REFUSED) {
            if (refused.startsWith("-") ? entry.equals(refused) : entry.startsWith(refused)) {
                throw new UnsupportedInputException(null, "the target feature '" + entry + "' is not supported");
            }
        }
    }

    static boolean isKnown(String name) {
        return X86Feature.named(name) != null || name.matches(HARMLESS);
    }

    /** The feature and all that build on it. */
    private static long dependents(X86Feature feature) {
        long result = 0;
        for (X86Feature other : X86Feature.values()) {
            if (new X86Features(other.withPrerequisites()).has(feature)) {
                result |= 1L << other.ordinal();
            }
        }
        return result;
    }
}
