/** Measures Lathe side by side with llc on the real programs: as a whole process, and warm under JMH. */
@NullMarked
package dev.lathe.benchmarks;

import org.jspecify.annotations.NullMarked;
