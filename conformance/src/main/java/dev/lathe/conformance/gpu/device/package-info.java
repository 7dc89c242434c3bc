/** What every machine that runs a test kernel has in common: launches, their results, memory and number formats. */
@NullMarked
package dev.lathe.conformance.gpu.device;

import org.jspecify.annotations.NullMarked;
