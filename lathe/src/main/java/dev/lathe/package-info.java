/**
 * The front door: a {@link dev.lathe.Compiler} turns an {@link dev.lathe.Input} into an object file, assembly text or
 * a GPU's code object. {@code dev.lathe.builder} writes modules, and {@code dev.lathe.jit} loads them into this
 * process.
 */
@NullMarked
package dev.lathe;

import org.jspecify.annotations.NullMarked;
