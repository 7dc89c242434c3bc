package dev.lathe.targets.riscv;

import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.PassContext;

/** Where RISC-V keeps the chain of frames and the thread pointer, and how it jumps between frames. */
final class RiscvFrameIntrinsics extends FrameIntrinsics {
    private static final Places PLACES = new Places(-2 * Long.BYTES, -Long.BYTES, Long.BYTES);

    RiscvFrameIntrinsics(PassContext context, Instruction intrinsic) {
        super(context, intrinsic, PLACES);
    }

    @Override
    protected int readFramePointer() {
        return RiscvFrameLowering.read(builder, pointer, RiscvFrameLowering.FRAME_POINTER);
    }

    @Override
    protected int readThreadPointer() {
        return RiscvFrameLowering.read(builder, pointer, RiscvRegisters.TP);
    }

    @Override
    protected int labelAddress(long label) {
        return builder.value(RiscvOpcodes.ADDRESS, pointer, label);
    }

    @Override
    protected void resumePoint(long label) {
        RegisterSet lost = RiscvCallingConventions.ALL.minus(RegisterSet.of(RiscvFrameLowering.FRAME_POINTER));
        builder.emit(RiscvOpcodes.RESUME_POINT, label).setAttachment(clobbering(lost));
    }

    @Override
    protected void longJump(int buffer) {
        builder.emit(RiscvOpcodes.LONG_JUMP, Operand.use(buffer)).setAttachment(clobbering(RegisterSet.EMPTY));
    }

    /** Replaces a {@code LONG_JUMP}, and the rest of its block. The buffer may be in s0, so that is loaded last. */
    static void expandLongJump(Builder builder, Instruction jump) {
        long buffer = Operand.plain(jump.operand(0));
        removeLongJump(builder, jump);
        restore(builder, RiscvFrameLowering.SCRATCH, buffer, RESUME_ADDRESS);
        restore(builder, RiscvRegisters.RA, buffer, SAVED_STACK_POINTER);
        restore(builder, RiscvFrameLowering.FRAME_POINTER, buffer, SAVED_FRAME_POINTER);
        builder.emit(RiscvOpcodes.MV, Operand.physical(RiscvRegisters.SP), Operand.physical(RiscvRegisters.RA));
        builder.emit(RiscvOpcodes.TAIL_REGISTER, Operand.physical(RiscvFrameLowering.SCRATCH));
    }

    private static void restore(Builder builder, int register, long buffer, long word) {
        builder.emit(RiscvOpcodes.LD, Operand.physical(register), buffer, Operand.immediate(word * Long.BYTES));
    }
}
