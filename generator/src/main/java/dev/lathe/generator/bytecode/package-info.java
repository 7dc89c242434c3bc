/**
 * Rewrites the product's class files, after javac, so that a cold JVM runs them faster. Each rewrite keeps their meaning,
 * and the tests run on the result. {@link dev.lathe.generator.bytecode.ClassOptimizer} is the entry.
 */
@NullMarked
package dev.lathe.generator.bytecode;

import org.jspecify.annotations.NullMarked;
