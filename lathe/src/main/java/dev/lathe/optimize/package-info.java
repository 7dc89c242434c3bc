/**
 * The optimizer: passes on machine IR in SSA form that make a function faster and leave its meaning alone.
 *
 * <p>Dead code elimination, common subexpressions, hoisting, sinking and copy propagation see instructions only through
 * their opcodes' properties, so they serve before and after selection. The others work on generic instructions. Each is
 * near linear, with caps on every search, and none iterates to a fixed point. {@code docs/optimizer.md} has the order
 * and the reasons for it.
 */
@NullMarked
package dev.lathe.optimize;

import org.jspecify.annotations.NullMarked;
