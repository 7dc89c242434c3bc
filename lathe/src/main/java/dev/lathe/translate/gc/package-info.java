/**
 * Makes a function safe for a moving collector: tells each statepoint which references are live across it, and has the
 * code read them afresh afterwards. {@link dev.lathe.translate.gc.ReferenceRelocation} is the entry point.
 *
 * <p>It runs between translation, which inlines, and the optimizer. From then on a reference before a statepoint and
 * the same reference after it are unrelated values, so no later pass needs to know of collectors.
 *
 * <ul>
 *   <li>A <b>reference</b> is a pointer into address space 1, or a vector of them.
 *   <li>It is <b>derived</b> if address arithmetic may have made it. Its <b>base</b> points to the start of the same
 *       object. What is loaded, passed or returned is a base.
 *   <li>Its <b>home</b> is the stack slot in which the collector finds and updates it.
 * </ul>
 */
@NullMarked
package dev.lathe.translate.gc;

import org.jspecify.annotations.NullMarked;
