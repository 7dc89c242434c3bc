/** What Lathe says when it gives no code: the input is wrong, Lathe cannot compile it, or Lathe is at fault. */
@NullMarked
package dev.lathe.diagnostic;

import org.jspecify.annotations.NullMarked;
