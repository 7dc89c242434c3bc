/**
 * Builds a function's stack frame, once its registers are allocated.
 *
 * <p>{@link dev.lathe.frame.FrameLayout} is the pass. {@code FrameUsage} finds what the code needs, {@code SlotSharing}
 * which objects are never alive together, {@code SlotPlacement} where each lies, and {@code ShrinkWrapping} the part of
 * the function that needs a frame at all. The machine's {@link dev.lathe.target.FrameLowering} writes the
 * instructions, and decides its pointers from the same {@link dev.lathe.frame.FrameDemands} before and after allocation.
 *
 * <pre>
 * stack parameters
 * return address, saved registers      as the machine arranges them
 * canary, arrays, other exposed objects
 * other objects and spill slots
 * objects of dynamic size
 * outgoing arguments                   &lt;- stack pointer
 * </pre>
 */
@NullMarked
package dev.lathe.frame;

import org.jspecify.annotations.NullMarked;
