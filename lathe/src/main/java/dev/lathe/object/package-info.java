/** The model that goes out: sections of bytes, symbols, and the fixups between them. */
@NullMarked
package dev.lathe.object;

import org.jspecify.annotations.NullMarked;
