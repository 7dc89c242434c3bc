/**
 * Compiles modules into this process, and hands out method handles for their functions. Start with a {@link
 * dev.lathe.jit.Jit}.
 *
 * <p>Loaded code is native code: a wild pointer or a trap in it ends the JVM. The JVM wants {@code
 * --enable-native-access=dev.lathe}, or {@code =ALL-UNNAMED} if Lathe is on the class path.
 */
@NullMarked
package dev.lathe.jit;

import org.jspecify.annotations.NullMarked;
