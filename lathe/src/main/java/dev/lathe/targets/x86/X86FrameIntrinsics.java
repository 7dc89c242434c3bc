package dev.lathe.targets.x86;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.PassContext;

/** Where x86-64 keeps the chain of frames and the thread pointer, and how it jumps between frames. */
final class X86FrameIntrinsics extends FrameIntrinsics {
    private static final Places PLACES = new Places(0, Long.BYTES, X86VariadicArguments.LIST_BYTES);

    X86FrameIntrinsics(PassContext context, Instruction intrinsic) {
        super(context, intrinsic, PLACES);
    }

    @Override
    protected int readFramePointer() {
        return CpuFrameLowering.pinned(builder, X86Opcodes.MOV64rr, pointer, Operand.physical(X86Registers.RBP));
    }

    @Override
    protected int readThreadPointer() {
        return X86ThreadLocals.threadPointer(builder, pointer);
    }

    @Override
    protected int labelAddress(long label) {
        return builder.value(
                X86Opcodes.LEA64rm, pointer, X86Places.atSymbol(Operand.physical(X86Registers.RIP), label));
    }

    @Override
    protected void resumePoint(long label) {
        refuseShadowStack();
        builder.emit(X86Opcodes.RESUME_POINT, label)
                .setAttachment(clobbering(X86CallingConventions.ALL.minus(RegisterSet.of(X86Registers.RBP))));
    }

    @Override
    protected void longJump(int buffer) {
        refuseShadowStack();
        builder.emit(X86Opcodes.LONG_JUMP, Operand.use(buffer))
                .setAttachment(clobbering(X86CallingConventions.C.clobbered()));
    }

    private void refuseShadowStack() {
        if (X86BranchProtection.isOn(builder.function(), "cf-protection-return")) {
            throw intrinsic.unsupported("llvm.eh.sjlj.* cannot be used with a shadow stack (cf-protection-return)");
        }
    }

    /** Replaces a {@code LONG_JUMP}, and the rest of its block. */
    static void expandLongJump(Builder builder, Instruction jump) {
        long buffer = Operand.plain(jump.operand(0));
        removeLongJump(builder, jump);
        restore(builder, X86Registers.RBP, buffer, SAVED_FRAME_POINTER);
        restore(builder, X86Registers.RSP, buffer, SAVED_STACK_POINTER);
        builder.emit(X86Opcodes.TAILJMP64m, X86Places.at(buffer, RESUME_ADDRESS * Long.BYTES));
    }

    private static void restore(Builder builder, int register, long buffer, long word) {
        long[] place = X86Places.at(buffer, word * Long.BYTES);
        builder.emit(X86Opcodes.MOV64rm, X86Places.from(Operand.physical(register), place));
    }
}
