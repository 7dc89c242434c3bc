/**
 * Reads the stack maps that the compiler writes for {@code llvm.experimental.stackmap}, patchpoints and statepoints.
 * Start at {@link dev.lathe.stackmap.StackMaps#parse}.
 */
@NullMarked
package dev.lathe.stackmap;

import org.jspecify.annotations.NullMarked;
