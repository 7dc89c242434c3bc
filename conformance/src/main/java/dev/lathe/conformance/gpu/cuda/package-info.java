/** A real NVIDIA GPU as a device for the test kernels, through the driver's C interface. */
@NullMarked
package dev.lathe.conformance.gpu.cuda;

import org.jspecify.annotations.NullMarked;
