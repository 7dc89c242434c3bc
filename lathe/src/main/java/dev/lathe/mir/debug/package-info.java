/**
 * What a function in machine IR keeps of its source, for a debugger. Nothing here is an instruction or an operand, and
 * no pass decides anything by it, so it cannot change the code.
 *
 * <p>All of it hangs on an instruction's location, the number that every pass already hands on to the copies and
 * replacements of an instruction. In a function that has a {@link dev.lathe.mir.debug.DebugTrail}, that number stands
 * for a {@link dev.lathe.mir.debug.SourcePoint}: a line, and the value that each variable has when the source program
 * is there. So code may be moved, merged or deleted without a word to this package, and a debugger that stops at an
 * instruction sees the variables that go with the line that it shows.
 *
 * <p>Those values are virtual registers. {@link dev.lathe.mir.debug.Lineage} follows each as it is replaced, split or
 * erased. The allocator adds {@link dev.lathe.mir.debug.Effect}s to the points, which say what the instructions do to
 * registers and spill slots, and after layout {@code emit.debug} works out from them where each value is.
 */
@NullMarked
package dev.lathe.mir.debug;

import org.jspecify.annotations.NullMarked;
