/** Reorders the instructions within a block before allocation, where that saves registers or moves. */
@NullMarked
package dev.lathe.schedule;

import org.jspecify.annotations.NullMarked;
