/** Small programs that use Lathe as a library. Copy one to start from. */
@NullMarked
package dev.lathe.examples;

import org.jspecify.annotations.NullMarked;
