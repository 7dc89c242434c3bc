package dev.lathe.conformance.gpu;

import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Reads and names the files that the GPU tests make. */
final class GpuFiles {
    private GpuFiles() {}

    static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static String text(Path file) {
        return new String(read(file), StandardCharsets.UTF_8);
    }

    /** Names an entry of the cache after everything that it is made from. */
    static String digest(Object... ingredients) {
        String whole = Arrays.deepToString(ingredients);
        return UUID.nameUUIDFromBytes(whole.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, 8);
    }

    /** Gives some bytes to a tool as a file, and returns the file that the tool writes. */
    static byte[] transform(byte[] input, BiConsumer<Path, Path> tool) {
        try (Scratch scratch = new Scratch()) {
            tool.accept(Files.write(scratch.file("input"), input), scratch.file("output"));
            return Files.readAllBytes(scratch.file("output"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
