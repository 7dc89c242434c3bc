/**
 * ARMv7 in the A32 instruction set, with VFPv3 and the EABI of Linux. {@code docs/arm.md} says what it can do.
 *
 * <p>The only integer type is {@code i32}, so the legalizer cuts wider ones into words and takes vectors apart. No
 * register is set aside: a far offset in the frame finds a free one, or borrows one. After layout three passes run:
 * neighbouring loads and stores become one, short blocks become conditional instructions, and literals get their islands.
 */
@NullMarked
package dev.lathe.targets.arm;

import org.jspecify.annotations.NullMarked;
