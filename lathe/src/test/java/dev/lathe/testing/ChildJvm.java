package dev.lathe.testing;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Runs a class of the tests' class path in a JVM of its own, which loaded code may crash. */
public final class ChildJvm {
    private static final List<String> FLAGS =
            List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private ChildJvm() {}

    public static Outcome run(Path folder, List<String> flags, String mainClass, Object... arguments) {
        return runUnder(List.of(), folder, flags, mainClass, arguments);
    }

    /** {@code launcher} is the start of the command, such as a debugger with its flags. */
    public static Outcome runUnder(
            List<String> launcher, Path folder, List<String> flags, String mainClass, Object... arguments) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return Commands.run(
                folder,
                Duration.ofMinutes(20),
                launcher,
                java,
                FLAGS,
                flags,
                "-cp",
                System.getProperty("java.class.path"),
                mainClass,
                List.of(arguments));
    }
}
