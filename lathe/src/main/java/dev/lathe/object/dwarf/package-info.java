/**
 * The encodings of DWARF 4 and 5, in their 32-bit form: entries, line programs, and lists of ranges and of locations.
 *
 * <p>Workers make the pieces, as {@link dev.lathe.object.dwarf.DebugEntry}s and {@link
 * dev.lathe.object.dwarf.DebugBytes}. What depends on other functions, such as the offset of a type or the number of a
 * file, is left open in them. {@link dev.lathe.object.dwarf.DebugSections} then settles that, and writes it all as plain
 * data to an {@link dev.lathe.object.Output}, so assembly text says what an object does.
 */
@NullMarked
package dev.lathe.object.dwarf;

import org.jspecify.annotations.NullMarked;
