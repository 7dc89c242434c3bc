/** Instruction selection: the walk that all targets share, and what their rules build on. */
@NullMarked
package dev.lathe.select;

import org.jspecify.annotations.NullMarked;
