package dev.lathe.conformance.gpu.device;

/** A machine that has loaded a module of kernels. */
@FunctionalInterface
public interface Device {
    /**
     * Runs a kernel on copies of the launch's buffers.
     *
     * @throws DeviceFault if the code does what the machine forbids, or what a simulator does not know
     */
    LaunchResult run(KernelLaunch launch);
}
