package dev.lathe.conformance.gpu.device;

import java.util.List;

/**
 * What a launch left behind.
 *
 * @param buffers the contents of its buffers, in the order of the arguments
 * @param cost instructions that a simulator executed, or nanoseconds on hardware
 */
public record LaunchResult(List<byte[]> buffers, long cost) {}
