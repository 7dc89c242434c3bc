/**
 * From LLVM IR to generic machine IR.
 *
 * <p>{@link dev.lathe.translate.ModuleTranslator} is the way in. It walks a function's blocks in reverse postorder and
 * builds as it goes, so whatever the builder folds is known to the rest of the walk: a branch on a constant leads only
 * one way, and the other is never translated. A call is inlined by walking the callee's IR in the same manner. IR is
 * only read, so any number of functions can be translated at once.
 *
 * <p>What comes out:
 *
 * <ul>
 *   <li>Every block is reachable, but for empty ones that only carry a label, and follows its dominators.
 *   <li>There are no aggregates: a structure or an array is the list of its fields.
 *   <li>Calls, parameters and returns are abstract; {@code legalize} applies the calling convention.
 *   <li>A call that may unwind to a handler ends its block. Its first successor has no other predecessor, and its
 *       landing pad has no phis.
 *   <li>An intrinsic has become operations, or is left to the target as {@link dev.lathe.mir.Operation#INTRINSIC}.
 * </ul>
 *
 * <p>Switches stay whole for the optimizer; {@link dev.lathe.translate.SwitchLowering} takes them apart afterwards.
 */
@NullMarked
package dev.lathe.translate;

import org.jspecify.annotations.NullMarked;
