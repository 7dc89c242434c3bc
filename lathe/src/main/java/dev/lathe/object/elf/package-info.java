/** Writes an {@link dev.lathe.object.Image} as a relocatable ELF file. */
@NullMarked
package dev.lathe.object.elf;

import org.jspecify.annotations.NullMarked;
