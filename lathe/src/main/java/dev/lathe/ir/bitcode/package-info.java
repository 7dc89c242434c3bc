/**
 * Reads the bitcode of LLVM 15 to 22.
 *
 * <p>A file is a stream of bits in nested blocks of records, which {@link dev.lathe.ir.bitcode.BitstreamBlock} decodes.
 * A block states its length, so the module's reader jumps over each function; a body is decoded by whichever thread
 * first asks for it. The result is the module that the text of the same file gives, but for the fields of debug
 * information that Lathe has no use for. No count or index in the input is trusted. Diagnostics have no line, and name the global instead.
 */
@NullMarked
package dev.lathe.ir.bitcode;

import org.jspecify.annotations.NullMarked;
