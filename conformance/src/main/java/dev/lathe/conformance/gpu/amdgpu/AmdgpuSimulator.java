package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchResult;

/**
 * Runs the kernels of a code object. A launch costs one for each instruction of each wave, but nothing for a hint such
 * as {@code s_delay_alu}: a compiler that leaves those out should not look better for it.
 */
public final class AmdgpuSimulator implements Device {
    private final LoadedCodeObject object;
    private final int waveSize;

    /** Loads a code object, all of whose kernels must be for waves of this size. */
    public AmdgpuSimulator(byte[] codeObject, int waveSize) {
        object = new LoadedCodeObject(codeObject);
        this.waveSize = waveSize;
    }

    @Override
    public LaunchResult run(KernelLaunch launch) {
        LoadedKernel kernel = object.kernel(launch.kernel());
        kernel.check(launch, waveSize);
        return new WaveDispatch(kernel, launch).run();
    }
}
