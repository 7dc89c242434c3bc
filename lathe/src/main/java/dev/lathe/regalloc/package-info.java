/**
 * The register allocator, which takes selected SSA to physical registers. {@link dev.lathe.regalloc.RegisterAllocator}
 * lists its steps.
 *
 * <p>The code is not edited while registers are chosen. Decisions are made about positions on a fixed {@code Timeline},
 * and become moves at the end. These words are used throughout:
 *
 * <ul>
 *   <li>A <b>value</b> is an SSA virtual register.
 *   <li>A <b>variable</b> is a set of values that are never live at once, and that phis or tied operands connect.
 *   <li>An <b>interval</b> is a part of a variable's life that gets one register.
 *   <li>Wherever no interval with a register covers it, a variable is at <b>home</b>: in its stack slot, or nowhere at
 *       all if it has a <b>recipe</b>, an instruction that makes it again.
 *   <li>A <b>transfer</b> is a move that the code implies: into a phi, a tied definition or a tuple, or to or from a fixed
 *       register. Its ends may be anywhere, so a fixed operand never constrains an interval; it only attracts it.
 * </ul>
 */
@NullMarked
package dev.lathe.regalloc;

import org.jspecify.annotations.NullMarked;
