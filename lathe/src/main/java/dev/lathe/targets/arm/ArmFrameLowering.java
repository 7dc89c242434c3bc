package dev.lathe.targets.arm;

import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;

/** The frames of ARM: which registers they take, and how code reaches the stack pointer and the stack guard. */
final class ArmFrameLowering extends CpuFrameLowering {
    static final int STACK_ALIGNMENT = 8;
    static final int FRAME_POINTER = R11;
    static final int BASE_POINTER = R6;

    ArmFrameLowering(ArmFeatures features) {
        super(
                STACK_ALIGNMENT,
                features.unusableRegisters(),
                new Pointers(SP, FRAME_POINTER, BASE_POINTER),
                new Places(0, ArmCode.WORD, ArmCode.WORD));
    }

    @Override
    public Writer newWriter(PassContext context, FrameLowering.Contents contents) {
        return new ArmFrameWriter(context, contents);
    }

    @Override
    public int currentAddress(Builder builder, MachineType type, FrameObject object) {
        return pinned(builder, ArmOpcodes.ADD_OFFSET, type, Operand.frame(object, 0), Operand.immediate(0));
    }

    @Override
    public Jumps jumps() {
        return new Jumps(ArmOpcodes.RESUME_POINT, ArmOpcodes.LONG_JUMP);
    }

    @Override
    protected Instruction move(Builder builder, long destination, long source) {
        return builder.emit(ArmOpcodes.MOV, destination, source, Operand.NONE, Operand.immediate(0));
    }

    @Override
    public int threadPointer(Builder builder, MachineType type) {
        return builder.value(ArmOpcodes.THREAD_POINTER, type);
    }

    @Override
    public int reference(Builder builder, MachineType type, long symbol) {
        return builder.value(ArmOpcodes.ADDRESS, type, symbol);
    }

    @Override
    public int loadStackGuard(Builder builder) {
        return loadUsualGuard(builder, MachineType.I32);
    }
}
