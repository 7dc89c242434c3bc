package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchResult;

/** Runs the kernels of a module of PTX. A launch costs one for each instruction of each thread. */
public final class PtxInterpreter implements Device {
    private final PtxProgram program;

    /**
     * Reads a module.
     *
     * @throws DeviceFault if it has an instruction or a directive that the interpreter does not know
     */
    public PtxInterpreter(String text) {
        program = PtxParser.parse(text);
    }

    @Override
    public LaunchResult run(KernelLaunch request) {
        PtxFunction kernel = program.function(request.kernel());
        if (!kernel.isKernel) {
            throw new DeviceFault("there is no kernel " + request.kernel());
        }
        if (request.group().count() > kernel.maxThreads) {
            throw new DeviceFault("the kernel allows only " + kernel.maxThreads + " threads");
        }
        PtxLaunch launch = new PtxLaunch(program, kernel, request);
        long executed = 0;
        for (int group = 0; group < request.grid().count(); group++) {
            executed += new PtxGroup(launch, group).run(kernel);
        }
        return new LaunchResult(launch.global.buffers(), executed);
    }
}
