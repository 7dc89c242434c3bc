package dev.lathe.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;

/** What Jazzer calls. Its one argument names the {@link FuzzTarget}. */
public final class JazzerEntry {
    private static final AtomicReference<FuzzTarget> TARGET = new AtomicReference<>();

    private JazzerEntry() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        TARGET.set(FuzzTarget.valueOf(arguments[0].toUpperCase(Locale.ROOT)));
        Path corpus = Files.createDirectories(Path.of("target/fuzz", arguments[0]));
        for (byte[] seed : TARGET.get().seeds()) {
            Files.write(corpus.resolve("seed-" + Integer.toHexString(Arrays.hashCode(seed))), seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        TARGET.get().run(input);
    }
}
