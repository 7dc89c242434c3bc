package dev.lathe.conformance.gpu.device;

import java.util.List;

/**
 * One run of a kernel.
 *
 * @param sharedBytes the shared memory that the launch adds to what the kernel declares
 */
public record KernelLaunch(
        String kernel, GridSize grid, GridSize group, int sharedBytes, List<LaunchArgument> arguments) {
    public List<LaunchArgument> buffers() {
        return arguments.stream().filter(LaunchArgument::isBuffer).toList();
    }
}
