/** Containers and algorithms that know nothing of compilers. Most work on primitives, so side tables box no numbers. */
@NullMarked
package dev.lathe.support;

import org.jspecify.annotations.NullMarked;
