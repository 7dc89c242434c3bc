package dev.lathe.target;

import dev.lathe.mir.Block;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Is told what the passes know about a function and its machine IR does not show. It changes nothing. */
public interface Onlooker {
    /**
     * The register allocator's unit of time: an instruction, or the start of a block together with its phis.
     *
     * @param instruction null at the start of a block that has no parameters or landing pad
     */
    record Moment(Block block, @Nullable Instruction instruction) {}

    /**
     * Where a value is for a while. With neither a register nor a slot, it is made again when it is wanted.
     *
     * @param from counted in moments, as is {@code to}; an instruction reads at its start and writes in its middle
     */
    record Stay(int value, int register, @Nullable FrameObject slot, float from, float to) {}

    /** The allocator has decided, and the function still has its virtual registers. */
    void allocated(List<Moment> moments, List<Stay> stays);

    /** The assembly text from {@code offset} on is that of an instruction, or with null that of a block's start. */
    void printing(Block block, @Nullable Instruction instruction, int offset);
}
