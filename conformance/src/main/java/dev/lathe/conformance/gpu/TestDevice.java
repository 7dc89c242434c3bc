package dev.lathe.conformance.gpu;

import dev.lathe.conformance.gpu.cuda.CudaDriver;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchResult;

/**
 * Runs a test's one launch: in the simulator, or with {@code LATHE_HARDWARE} set and code for NVIDIA, on the real GPU.
 */
public final class TestDevice {
    private static final boolean USES_HARDWARE = System.getenv("LATHE_HARDWARE") != null;

    /** Opened at its first use and never closed, since making a context takes longer than most tests. */
    private static final class Hardware {
        static final CudaDriver DRIVER = open();

        private static CudaDriver open() {
            try {
                return new CudaDriver(CudaDriver.LIBRARY);
            } catch (CudaDriver.Unavailable absent) {
                throw new IllegalStateException("LATHE_HARDWARE is set, but " + absent.getMessage(), absent);
            }
        }
    }

    private TestDevice() {}

    public static LaunchResult run(Gpu gpu, byte[] code, KernelLaunch launch) {
        return (USES_HARDWARE && gpu.isNvidia())
                ? Hardware.DRIVER.runOnce(code, launch)
                : gpu.simulator(code).run(launch);
    }
}
