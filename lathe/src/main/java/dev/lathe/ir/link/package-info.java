/**
 * Joins modules into one, by the rules of {@code llvm-link}.
 *
 * <p>Nothing is copied. Of the globals that share a name one is chosen, and the references to the others are redirected:
 * at once in initializers, and in a body when it is read, so that linking leaves bodies unread.
 */
@NullMarked
package dev.lathe.ir.link;

import org.jspecify.annotations.NullMarked;
