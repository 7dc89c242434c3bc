/**
 * AMD's GPUs under the HSA runtime: gfx942, and gfx1100 with waves of 32 or 64 lanes.
 *
 * <p>A wave has scalar registers, with one value for all its lanes, and vector registers, with one for each. {@link
 * dev.lathe.targets.amdgpu.AmdgpuTarget} lists the passes, and {@code docs/amdgpu.md} follows a kernel through them.
 */
@NullMarked
package dev.lathe.targets.amdgpu;

import org.jspecify.annotations.NullMarked;
