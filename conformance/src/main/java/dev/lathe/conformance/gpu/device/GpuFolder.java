package dev.lathe.conformance.gpu.device;

import java.nio.file.Path;

/** The folder {@code conformance/gpu}. */
public final class GpuFolder {
    /** A test runs in the folder of a module; a command runs anywhere, and sets the property. */
    private static final Path PATH = Path.of(System.getProperty("lathe.gpuFolder", "../conformance/gpu"));

    private GpuFolder() {}

    public static Path file(String name) {
        return PATH.resolve(name).toAbsolutePath().normalize();
    }
}
