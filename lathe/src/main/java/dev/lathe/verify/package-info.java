/**
 * Checks that a function is well formed for its {@link dev.lathe.mir.Stage}. {@link dev.lathe.verify.MirVerifier} is
 * the way in; each of the other classes holds one family of rules.
 */
@NullMarked
package dev.lathe.verify;

import org.jspecify.annotations.NullMarked;
