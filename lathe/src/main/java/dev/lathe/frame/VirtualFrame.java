package dev.lathe.frame;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * The frame of a function whose registers stay virtual: only its own stack objects, with nothing to save.
 *
 * @param referrers the instructions that name an object, which the caller leads to its offset
 */
public record VirtualFrame(long size, long alignment, List<Instruction> referrers) {
    /** Gives each object that is used its offset, and erases the lifetime markers. */
    public static VirtualFrame place(PassContext context) {
        FrameUsage usage = new FrameUsage(context.function(), RegisterSet.EMPTY);
        SlotPlacement slots = new SlotPlacement(context, usage, false, 1);
        usage.markers().forEach(Instruction::erase);
        context.statistics().add("frame.bytes", slots.size());
        return new VirtualFrame(slots.size(), slots.alignment(), usage.referrers());
    }
}
