/**
 * Kernels for testing the GPU targets, and the means to build them, run them and judge their results. A
 * {@code KernelModule} is the input, a {@code Backend} compiles it for a {@code Gpu}, and a {@code Trial} runs it.
 */
@NullMarked
package dev.lathe.conformance.gpu;

import org.jspecify.annotations.NullMarked;
