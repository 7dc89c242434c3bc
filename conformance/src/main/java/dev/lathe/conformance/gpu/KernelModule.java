package dev.lathe.conformance.gpu;

import dev.lathe.conformance.gpu.device.KernelLaunch;
import java.nio.file.Path;
import java.util.List;

/** A module of kernels, how to launch them, and what they must compute. */
public interface KernelModule {
    String name();

    Path ir(Gpu gpu);

    List<KernelLaunch> launches();

    /** The right contents of the buffers of all launches, one after the other. */
    byte[] expected(Gpu gpu);

    /** The relative error that a float may have. */
    default double tolerance() {
        return 0;
    }
}
