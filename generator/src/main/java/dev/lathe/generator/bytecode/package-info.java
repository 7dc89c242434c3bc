/**
 * Rewrites the product's class files, after javac, so that a cold JVM runs them faster. They compute the same,
 * and the tests run on the result. {@link dev.lathe.generator.bytecode.ClassOptimizer} is the entry.
 */
@NullMarked
package dev.lathe.generator.bytecode;

import org.jspecify.annotations.NullMarked;
