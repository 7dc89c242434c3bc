/**
 * The part of an assembler that all machines share: statements, labels, expressions, directives and macros, as GNU as
 * and llvm-mc read them. A target adds its instructions through {@link dev.lathe.emit.assembler.MachineParser}.
 *
 * <p>It makes one pass and writes straight to the output stream, which resolves labels and sizes branches. So a value
 * that decides how much is written, such as a repeat count, must be a constant where it is used.
 */
@NullMarked
package dev.lathe.emit.assembler;

import org.jspecify.annotations.NullMarked;
