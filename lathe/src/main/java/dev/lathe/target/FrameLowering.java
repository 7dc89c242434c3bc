package dev.lathe.target;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.UnwindState;
import java.util.List;

/** What frame layout, and the lowering of what moves the stack pointer, ask of a machine. */
public interface FrameLowering {
    /**
     * What a function's frame must hold.
     *
     * @param saved the callee-saved registers that the function changes
     * @param size the bytes of the outgoing area and of the objects above it, whose offsets are from its bottom
     * @param alignment that the bottom needs
     * @param calls whether the function makes calls that return
     * @param hasAssembly whether it has inline assembly, which may push
     * @param exits its returns and tail calls
     */
    record Contents(
            RegisterSet saved,
            long size,
            long alignment,
            boolean calls,
            boolean hasAssembly,
            List<Instruction> exits) {}

    /** A register and a distance from its value. */
    record Address(int base, long offset) {}

    /** Writes the code of one function's frame. Each instruction that changes the {@link UnwindState} carries it. */
    interface Writer {
        /** Whether the frame may be set up later than at the entry, and taken down before the return. */
        boolean canShrinkWrap();

        void writePrologue(Builder builder);

        /** Here the builder is before a return, a tail call, or a jump to code that runs without the frame. */
        void writeEpilogue(Builder builder);

        /**
         * Turns a frame operand into a register and an offset. It may add instructions ahead of this one.
         *
         * @param hasFrame false where the stack is as at the entry, and the operand therefore a stack parameter
         */
        void replaceFrameOperand(Instruction instruction, int index, boolean hasFrame);

        /** Where a stack map says that an object is: from the stack pointer, if that is a known distance away. */
        Address describedAddress(FrameObject object, long offset);

        /** How far the stack pointer lies below where it was on entry, or -1 if that varies. */
        long describedSize();

        /** Completes a call, a return or inline assembly, now that the frame is known. It may split the block. */
        void finish(Instruction instruction);
    }

    /** The registers that the allocator must leave alone in this function, such as the stack and frame pointers. */
    RegisterSet reservedRegisters(PassContext context);

    /** How aligned the stack pointer is at a call, in bytes. */
    int stackAlignment();

    /** Whether the highest objects of the function's frame are the cheapest to address, rather than the lowest. */
    boolean addressesFromTop(PassContext context);

    Writer newWriter(PassContext context, Contents contents);

    /** The address that an object which moves with the stack pointer has at this point, and at no other. */
    int currentAddress(Builder builder, MachineType type, FrameObject object);

    void setStackPointer(Builder builder, int value);

    /** Reads the value that the stack protector's canary must have, afresh. */
    int loadStackGuard(Builder builder);
}
