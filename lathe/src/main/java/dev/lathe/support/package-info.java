/** Containers of primitives, which keep the compiler's side tables free of boxed numbers. */
@NullMarked
package dev.lathe.support;

import org.jspecify.annotations.NullMarked;
