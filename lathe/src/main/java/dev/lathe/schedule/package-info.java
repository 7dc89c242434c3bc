/**
 * Moves selected instructions within their block, where that saves registers or lets two become one: an update goes below
 * the last use of what it overwrites, a pointer's step joins an access, and neighbouring accesses become a pair.
 */
@NullMarked
package dev.lathe.schedule;

import org.jspecify.annotations.NullMarked;
