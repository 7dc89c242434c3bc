package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuRegisters.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * The stack lies in scratch memory, which has its own bytes for each lane, and grows upward. A kernel's frame starts at
 * address zero, and a function's at the stack pointer that it is called with.
 */
final class AmdgpuFrameLowering implements FrameLowering {
    static final int STACK_ALIGNMENT = 16;
    static final int STACK_POINTER = S32;
    static final int FRAME_POINTER = S33;

    /** Holds the caller's frame pointer at the two ends of a function, where it is free. */
    static final int CALLERS_FRAME = S16;

    /** Never allocated: the first for an offset beyond an instruction's reach, the second for SCC meanwhile. */
    static final int FAR_OFFSET = S28;

    static final int SAVED_FLAG = S29;

    /** Never allocated, so that {@code exec} can be changed for a few instructions at any point. */
    static int savedExec(Chip chip) {
        return chip.isWave32() ? S26 : S26_2;
    }

    static boolean makesCalls(MachineFunction function) {
        return AllInstructions.of(function).stream().anyMatch(instruction -> instruction.has(Property.CALLS));
    }

    /** Whether anything goes on the stack above the function's frame. */
    static boolean needsStackPointer(MachineFunction function) {
        return function.frame().needs(Frame.Need.DYNAMIC_SIZE) || makesCalls(function);
    }

    static long alignmentOf(MachineFunction function) {
        return function.frame().objects().stream()
                .mapToLong(FrameObject::alignment)
                .reduce(STACK_ALIGNMENT, Math::max);
    }

    /** Any other function reaches its frame from the stack pointer, which it leaves alone. */
    static boolean hasFramePointer(MachineFunction function) {
        return !GpuTarget.isKernel(function)
                && (needsStackPointer(function) || alignmentOf(function) > STACK_ALIGNMENT);
    }

    @Override
    public RegisterSet reservedRegisters(PassContext context) {
        RegisterBudget budget = RegisterBudget.of(context.function(), AmdgpuTarget.chipOf(context));
        IntList reserved = new IntList();
        List.of(S26, S27, FAR_OFFSET, SAVED_FLAG, STACK_POINTER, FRAME_POINTER, budget.spareVector())
                .forEach(reserved::add);
        for (int number = budget.scalars(); number < SCALAR32.size(); number++) {
            reserved.add(Banks.scalar(number));
        }
        for (int number = budget.vectors(); number < VECTOR32.size(); number++) {
            reserved.add(Banks.vector(number));
        }
        return RegisterSet.of(reserved.toArray());
    }

    @Override
    public int stackAlignment() {
        return STACK_ALIGNMENT;
    }

    @Override
    public boolean addressesFromTop(PassContext context) {
        return false;
    }

    @Override
    public Writer newWriter(PassContext context, FrameLowering.Contents contents) {
        return new AmdgpuFrameWriter(context.function(), contents);
    }

    @Override
    public int currentAddress(Builder builder, MachineType type, FrameObject object) {
        return builder.frameAddress(type, object, 0);
    }

    @Override
    public void setStackPointer(Builder builder, int value) {
        throw new IllegalStateException("the stack grows upward, so StackGrowth has lowered all that moves it");
    }

    @Override
    public int loadStackGuard(Builder builder) {
        throw new UnsupportedInputException(null, "the stack protector is not supported on AMDGPU");
    }
}
