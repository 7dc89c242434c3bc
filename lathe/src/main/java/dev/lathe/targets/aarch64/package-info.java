/**
 * AArch64 with Advanced SIMD, for Linux.
 *
 * <p>The {@code .desc} files list the instructions and the rules that select them; {@link
 * dev.lathe.targets.aarch64.Aarch64Target} names the other parts. Three choices shape the package:
 *
 * <ul>
 *   <li>Rules name an instruction's plainest form. The selector then folds constants, shifts, extensions and addresses
 *       into it, by following the table's relations between rows.
 *   <li>A vector instruction is one row, with its arrangement as an operand.
 *   <li>x17 is never allocated, so any instruction can become a sequence that needs a spare register.
 * </ul>
 */
@NullMarked
package dev.lathe.targets.aarch64;

import org.jspecify.annotations.NullMarked;
