/** Writes an {@link dev.lathe.object.Image} as an ELF file: a relocatable object, or a shared one. */
@NullMarked
package dev.lathe.object.elf;

import org.jspecify.annotations.NullMarked;
