package dev.lathe.targets.x86;

/** A set of {@link X86Feature}s, one bit each. */
record X86Features(long bits) {
    static final X86Features BASELINE = new X86Features(0);

    boolean has(X86Feature feature) {
        return (bits & 1L << feature.ordinal()) != 0;
    }

    /** Applies a list such as {@code +avx2,-fma} from left to right. Features that Lathe never uses are passed over. */
    X86Features with(String list) {
        long result = bits;
        for (String entry : list.split(",", -1)) {
            boolean removes = entry.startsWith("-");
            String name = removes || entry.startsWith("+") ? entry.substring(1) : entry;
            // Every AVX-512 extension implies these, and the code for them is right on such a processor.
            if (name.startsWith("avx512") && !removes) {
                result = new X86Features(result).with("+avx2,+fma,+f16c").bits;
            }
            X86Feature feature = X86Feature.named(name);
            if (feature != null) {
                result = removes ? result & ~dependents(feature) : result | feature.withPrerequisites();
            }
        }
        return new X86Features(result);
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
