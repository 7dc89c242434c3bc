/**
 * The rules of LLVM IR beyond its syntax, for whatever made the module: types of operands, the shape of the control
 * flow, and dominance. Later stages rely on them. The operands of an intrinsic are checked where it is translated.
 *
 * <p>{@link dev.lathe.ir.verify.ModuleVerifier} checks the globals, and {@link dev.lathe.ir.verify.BodyVerifier} one
 * body. As in LLVM, a block that cannot be reached may use any value.
 */
@NullMarked
package dev.lathe.ir.verify;

import org.jspecify.annotations.NullMarked;
