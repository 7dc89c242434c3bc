package dev.lathe.targets.arm;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.legalize.calls.LibraryCalls;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.PassContext;

/** Where ARM keeps the chain of frames and thread-local variables, and how it jumps between frames. */
final class ArmAbi extends FrameIntrinsics {
    private static final Places PLACES = new Places(0, ArmCode.WORD, ArmCode.WORD);
    private static final MachineType POINTER = MachineType.pointer(0, Integer.SIZE);

    ArmAbi(PassContext context, Instruction intrinsic) {
        super(context, intrinsic, PLACES);
    }

    static int threadPointer(Builder builder) {
        return builder.value(ArmOpcodes.THREAD_POINTER, POINTER);
    }

    static void lowerThreadLocal(PassContext context, Instruction address) {
        Builder builder = context.newBuilder().before(address);
        Symbol variable = address.symbol(1);
        SymbolModifier modifier = switch (variable.threadModel()) {
            case LOCAL_EXEC -> SymbolModifier.TLS_THREAD_OFFSET;
            case INITIAL_EXEC -> SymbolModifier.TLS_GOT_OFFSET;
            case NONE, GENERAL_DYNAMIC, LOCAL_DYNAMIC -> SymbolModifier.TLS_GENERAL_DYNAMIC;
        };
        int reference =
                builder.value(ArmOpcodes.ADDRESS, I32, context.function().symbol(variable, modifier, 0));
        int start = modifier == SymbolModifier.TLS_GENERAL_DYNAMIC
                ? LibraryCalls.emit(context, builder, "__tls_get_addr", POINTER, reference)
                : builder.binary(Operation.POINTER_ADD, threadPointer(builder), reference);
        address.replaceWith(
                builder.bitcast(address.type(0), builder.offset(start, Operand.offset(address.operand(1)))));
    }

    @Override
    protected int readFramePointer() {
        long framePointer = physical(ArmFrameLowering.FRAME_POINTER);
        return CpuFrameLowering.pinned(builder, ArmOpcodes.MOV, pointer, framePointer, Operand.NONE, immediate(0));
    }

    @Override
    protected int readThreadPointer() {
        return threadPointer(builder);
    }

    @Override
    protected int labelAddress(long label) {
        return builder.value(ArmOpcodes.ADDRESS, pointer, label);
    }

    @Override
    protected void resumePoint(long label) {
        RegisterSet kept = RegisterSet.of(ArmFrameLowering.FRAME_POINTER);
        builder.emit(ArmOpcodes.RESUME_POINT, label).setAttachment(clobbering(ArmCallingConventions.ALL.minus(kept)));
    }

    @Override
    protected void longJump(int buffer) {
        builder.emit(ArmOpcodes.LONG_JUMP, Operand.use(buffer))
                .setAttachment(clobbering(ArmCallingConventions.CLOBBERED));
    }

    /** Replaces a {@code LONG_JUMP}, and the rest of its block. */
    static void expandLongJump(Builder builder, Instruction jump) {
        removeLongJump(builder, jump);
        restore(builder, ArmFrameLowering.FRAME_POINTER, SAVED_FRAME_POINTER);
        restore(builder, SP, SAVED_STACK_POINTER);
        builder.emit(ArmOpcodes.JUMP_THROUGH, physical(R0), immediate(RESUME_ADDRESS * ArmCode.WORD), Operand.NONE);
    }

    private static void restore(Builder builder, int register, long word) {
        builder.emit(ArmOpcodes.LDR, physical(register), physical(R0), immediate(word * ArmCode.WORD), Operand.NONE);
    }
}
