/** The one way in for a file of IR, whichever form it has. */
@NullMarked
package dev.lathe.ir.input;

import org.jspecify.annotations.NullMarked;
