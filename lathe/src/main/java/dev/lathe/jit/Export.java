package dev.lathe.jit;

import dev.lathe.ir.Signature;
import org.jspecify.annotations.Nullable;

/**
 * A symbol that a loaded module defines for others.
 *
 * @param address for a thread-local variable, its offset in each thread's block
 * @param descriptor that of a thread-local variable's blocks, and else 0
 * @param signature null unless it is a function that the IR defines
 */
record Export(
        long address, long size, long descriptor, @Nullable Signature signature) {}
