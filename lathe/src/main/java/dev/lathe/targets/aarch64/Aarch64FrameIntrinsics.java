package dev.lathe.targets.aarch64;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.aarch64.Aarch64FrameLowering.FRAME_POINTER;
import static dev.lathe.targets.aarch64.Aarch64FrameLowering.SCRATCH;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.ADDRESS;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.LDRX;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.LONG_JUMP;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.MOVXr;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.MOVXsp;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.RESUME_POINT;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.TAIL_BR;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.THREAD_POINTER;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.PassContext;

/** Where AArch64 keeps the chain of frames and the thread pointer, and how it jumps between frames. */
final class Aarch64FrameIntrinsics extends FrameIntrinsics {
    private static final Places PLACES = new Places(0, Long.BYTES, Aarch64VariadicArguments.LIST_BYTES);

    Aarch64FrameIntrinsics(PassContext context, Instruction intrinsic) {
        super(context, intrinsic, PLACES);
    }

    @Override
    protected int readFramePointer() {
        return CpuFrameLowering.pinned(builder, MOVXr, pointer, physical(FRAME_POINTER));
    }

    @Override
    protected int readThreadPointer() {
        return builder.value(THREAD_POINTER, pointer);
    }

    @Override
    protected int labelAddress(long label) {
        return builder.value(ADDRESS, pointer, label);
    }

    @Override
    protected void resumePoint(long label) {
        builder.emit(RESUME_POINT, label)
                .setAttachment(clobbering(Aarch64CallingConventions.ALL.minus(RegisterSet.of(FRAME_POINTER))));
    }

    @Override
    protected void longJump(int buffer) {
        builder.emit(LONG_JUMP, Operand.use(buffer)).setAttachment(clobbering(Aarch64CallingConventions.C.clobbered()));
    }

    /** Replaces a {@code LONG_JUMP}, and the rest of its block. */
    static void expandLongJump(Builder builder, Instruction jump) {
        long buffer = physical(SCRATCH);
        builder.before(jump).emit(MOVXr, buffer, Operand.plain(jump.operand(0)));
        removeLongJump(builder, jump);
        builder.emit(LDRX, physical(FRAME_POINTER), buffer, immediate(SAVED_FRAME_POINTER * (long) Long.BYTES));
        builder.emit(LDRX, physical(Aarch64Registers.X16), buffer, immediate(SAVED_STACK_POINTER * (long) Long.BYTES));
        builder.emit(LDRX, buffer, buffer, immediate(RESUME_ADDRESS * (long) Long.BYTES));
        builder.emit(MOVXsp, physical(Aarch64Registers.SP), physical(Aarch64Registers.X16));
        builder.emit(TAIL_BR, buffer);
    }
}
