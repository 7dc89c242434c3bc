/** Machine IR as text, which can be printed and read back at every stage. {@code docs/mir.md} describes the format. */
@NullMarked
package dev.lathe.mirtext;

import org.jspecify.annotations.NullMarked;
