/**
 * A simulator of AMDGPU machine code for gfx942 and gfx1100, written from AMD's descriptions of the ISAs.
 * {@code AmdgpuSimulator} loads a code object, {@code MachineCodeDecoder} turns each instruction into an action when a
 * wave first reaches it, and a {@code Wavefront} runs the actions. An action takes effect at once; {@code WaitTracker}
 * and the hazard checkers object wherever the hardware would not have had the result yet.
 */
@NullMarked
package dev.lathe.conformance.gpu.amdgpu;

import org.jspecify.annotations.NullMarked;
