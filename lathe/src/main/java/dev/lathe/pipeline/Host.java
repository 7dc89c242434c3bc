package dev.lathe.pipeline;

import org.jspecify.annotations.Nullable;

/** The computer that Lathe runs on. */
public final class Host {
    private Host() {}

    /** Its triple, or null if no target makes code that it can run. */
    public static @Nullable String triple() {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            return null;
        }
        String architecture = architectureOf(System.getProperty("os.arch", ""));
        return architecture.equals("x86_64") || architecture.equals("aarch64")
                ? architecture + "-unknown-linux-gnu"
                : null;
    }

    /** Whether code for a triple has the processor architecture of another. */
    public static boolean shareArchitecture(String triple, String other) {
        return architectureOf(triple).equals(architectureOf(other));
    }

    private static String architectureOf(String triple) {
        return triple.split("-", -1)[0].replace("amd64", "x86_64").replace("arm64", "aarch64");
    }
}
