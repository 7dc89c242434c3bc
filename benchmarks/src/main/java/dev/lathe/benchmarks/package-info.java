/** Measures Lathe beside LLVM: on the real programs as a whole process and warm under JMH, and JIT against JIT. */
@NullMarked
package dev.lathe.benchmarks;

import org.jspecify.annotations.NullMarked;
