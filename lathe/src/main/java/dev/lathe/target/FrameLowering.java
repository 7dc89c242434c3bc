package dev.lathe.target;

import dev.lathe.mir.RegisterSet;

/** What frame layout asks of a machine. */
public interface FrameLowering {
    /** The registers that the allocator must leave alone in this function, such as the stack and frame pointers. */
    RegisterSet reservedRegisters(PassContext context);
}
