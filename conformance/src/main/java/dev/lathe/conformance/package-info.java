/** Real programs, from their packages to IR, as the conformance tests and the benchmarks need them. */
@NullMarked
package dev.lathe.conformance;

import org.jspecify.annotations.NullMarked;
