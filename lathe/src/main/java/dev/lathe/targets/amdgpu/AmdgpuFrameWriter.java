package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.amdgpu.AmdgpuFrameLowering.*;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Builder;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.support.Bits;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.GpuTarget;
import java.util.Arrays;

/**
 * Writes one frame. From its base up it holds the stack parameters, the objects, and the vector registers that must be
 * preserved; a callee's stack parameters follow. {@link ScalarSpills} has seen to the scalar registers.
 */
final class AmdgpuFrameWriter implements FrameLowering.Writer {
    /** What the descriptor of a kernel can ask for, for each lane. */
    private static final long LARGEST_FRAME = 128 * 1024;

    private final MachineFunction function;
    private final boolean isKernel;
    private final boolean needsStackPointer;
    private final boolean isDynamic;
    private final boolean hasFramePointer;
    private final long alignment;
    private final int[] saved;
    private final long objectsStart;
    private final long savedStart;
    private final long size;

    AmdgpuFrameWriter(MachineFunction function, FrameLowering.Contents contents) {
        this.function = function;
        isKernel = GpuTarget.isKernel(function);
        needsStackPointer = needsStackPointer(function);
        isDynamic = function.frame().needs(Frame.Need.DYNAMIC_SIZE);
        hasFramePointer = hasFramePointer(function);
        alignment = alignmentOf(function);
        saved = Arrays.stream(contents.saved().toArray())
                .filter(AmdgpuRegisters.VECTOR32::contains)
                .toArray();
        long incoming = function.frame().incoming().size();
        if (!isKernel && (incoming > 0 || isDynamic) && alignment > STACK_ALIGNMENT) {
            throw new UnsupportedInputException(
                    null,
                    "a function with stack parameters or a dynamic frame cannot align an object to " + alignment
                            + " bytes");
        }
        objectsStart = Bits.alignUp(incoming, STACK_ALIGNMENT);
        savedStart = objectsStart + Bits.alignUp(contents.size(), Banks.WORD_BYTES);
        long padding = isKernel ? 0 : alignment - STACK_ALIGNMENT;
        size = Bits.alignUp(
                savedStart + (long) saved.length * Banks.WORD_BYTES + padding,
                needsStackPointer ? STACK_ALIGNMENT : Banks.WORD_BYTES);
        if (size > LARGEST_FRAME) {
            throw new UnsupportedInputException(
                    null, "the frame takes " + size + " bytes, and a lane has " + LARGEST_FRAME);
        }
        function.frame().outgoing().setOffset(size);
    }

    @Override
    public boolean canShrinkWrap() {
        return false;
    }

    @Override
    public void writePrologue(Builder builder) {
        if (isKernel && needsStackPointer) {
            builder.emit(S_MOV_B32, physical(STACK_POINTER), immediate(size));
        } else if (hasFramePointer) {
            builder.emit(S_MOV_B32, physical(CALLERS_FRAME), physical(FRAME_POINTER));
            if (alignment > STACK_ALIGNMENT) {
                builder.emit(S_ADD_I32, physical(FRAME_POINTER), physical(STACK_POINTER), immediate(alignment - 1));
                builder.emit(S_AND_B32, physical(FRAME_POINTER), physical(FRAME_POINTER), immediate(-alignment));
            } else {
                builder.emit(S_MOV_B32, physical(FRAME_POINTER), physical(STACK_POINTER));
            }
            builder.emit(S_ADD_I32, physical(STACK_POINTER), physical(STACK_POINTER), immediate(size));
        }
        for (int index = 0; index < saved.length; index++) {
            reachSaved(AmdgpuAllocationSupport.storeVectors(builder, Operand.NONE, saved[index]), index);
        }
    }

    @Override
    public void writeEpilogue(Builder builder) {
        for (int index = 0; index < saved.length; index++) {
            reachSaved(AmdgpuAllocationSupport.loadVectors(builder, saved[index], Operand.NONE), index);
        }
        if (hasFramePointer) {
            if (isDynamic) {
                builder.emit(S_MOV_B32, physical(STACK_POINTER), physical(FRAME_POINTER));
            } else if (size > 0) {
                builder.emit(S_SUB_I32, physical(STACK_POINTER), physical(STACK_POINTER), immediate(size));
            }

            builder.emit(S_MOV_B32, physical(FRAME_POINTER), physical(CALLERS_FRAME));
        }
    }

    private void reachSaved(Instruction access, int position) {
        reach(access, new FrameLowering.Address(base(), savedStart + (long) position * Banks.WORD_BYTES));
    }

    /** A kernel has none. */
    private int base() {
        return isKernel ? Operand.NO_REGISTER : hasFramePointer ? FRAME_POINTER : STACK_POINTER;
    }

    @Override
    public FrameLowering.Address describedAddress(FrameObject object, long offset) {
        return switch (object.kind()) {
            case INCOMING -> new FrameLowering.Address(base(), offset);
            case OUTGOING -> new FrameLowering.Address(STACK_POINTER, offset);
            default -> new FrameLowering.Address(base(), objectsStart + object.offset() + offset);
        };
    }

    @Override
    public void replaceFrameOperand(Instruction instruction, int index, boolean hasFrame) {
        FrameLowering.Address address =
                describedAddress(instruction.frameObject(index), Operand.offset(instruction.operand(index)));
        if (instruction.opcode() != FRAME_ADDRESS) {
            reach(instruction, address);
            return;
        }
        instruction.setOpcode(address.base() == Operand.NO_REGISTER ? S_MOV_B32 : S_ADD_I32);
        instruction.setOperand(1, immediate(address.offset()));
        if (address.base() != Operand.NO_REGISTER) {
            instruction.addOperand(physical(address.base()));
        }
    }

    /** Gives a scratch access its base and its offset. gfx942 faults on a negative offset from a scalar base. */
    private void reach(Instruction access, FrameLowering.Address address) {
        int baseIndex = Recipe.source(access.opcode(), 2);
        if (Bits.fitsUnsigned(address.offset(), AddressModes.OFFSET_BITS - 1)) {
            access.setOperand(
                    baseIndex, address.base() == Operand.NO_REGISTER ? Operand.NONE : physical(address.base()));
            access.setOperand(baseIndex + 1, immediate(address.offset()));
            return;
        }
        access.setOperand(baseIndex, physical(FAR_OFFSET));
        Builder builder = new Builder(function).before(access);
        if (address.base() == Operand.NO_REGISTER) {
            builder.emit(S_MOV_B32, physical(FAR_OFFSET), immediate(address.offset()));
            return;
        }
        boolean keepsFlag = ConditionFlags.areLiveBefore(access) && followsFlagWriter(access);
        if (keepsFlag) {
            builder.emit(S_CSELECT_B32, physical(SAVED_FLAG), immediate(0), immediate(1));
        }
        builder.emit(S_ADD_I32, physical(FAR_OFFSET), physical(address.base()), immediate(address.offset()));
        if (keepsFlag) {
            builder.emit(S_CMP_U32, physical(SAVED_FLAG), immediate(0), immediate(0));
        }
    }

    /** The search for a reader gives up after a while, but flags that nothing has written are surely dead. */
    private static boolean followsFlagWriter(Instruction instruction) {
        Instruction cursor = instruction.previous();
        while (cursor != null && !cursor.has(Property.WRITES_FLAGS | Property.CALLS)) {
            cursor = cursor.previous();
        }
        return cursor != null && !cursor.has(Property.CALLS);
    }

    @Override
    public long describedSize() {
        return size;
    }

    /** Calls and returns need nothing that depends on the frame. */
    @Override
    public void finish(Instruction instruction) {}
}
