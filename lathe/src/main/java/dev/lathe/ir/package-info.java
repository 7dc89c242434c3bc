/**
 * LLVM IR as it comes in.
 *
 * <p>Types are immutable and equal when their structure is. A module is read-only once it has been read or linked, so
 * any number of workers may walk it; a function's body is produced by the first one that asks for it. Names and strings
 * hold one byte in each {@code char}, so that any bytes reach the output unchanged.
 */
@NullMarked
package dev.lathe.ir;

import org.jspecify.annotations.NullMarked;
