package dev.lathe.targets.arm;

import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.NumberAttributes;
import dev.lathe.target.PassContext;

/** The frames of ARM: which registers they take, and how code reaches the stack pointer and the stack guard. */
final class ArmFrameLowering extends CpuFrameLowering {
    static final int STACK_ALIGNMENT = 8;
    static final int FRAME_POINTER = R11;
    static final int BASE_POINTER = R6;

    ArmFrameLowering(ArmFeatures features) {
        super(STACK_ALIGNMENT, features.unusableRegisters(), FRAME_POINTER, BASE_POINTER);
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
    public void setStackPointer(Builder builder, int value) {
        builder.emit(ArmOpcodes.MOV, Operand.physical(SP), Operand.use(value), Operand.NONE, Operand.immediate(0))
                .setFlags(InstructionFlags.PINNED);
    }

    @Override
    public int loadStackGuard(Builder builder) {
        MachineFunction function = builder.function();
        if (!function.attributes().value("stack-protector-guard").equals("tls")) {
            return loadGlobalGuard(builder, MachineType.I32);
        }
        long offset = NumberAttributes.value(function, "stack-protector-guard-offset", 0);
        return loadGuard(builder, MachineType.I32, builder.offset(ArmAbi.threadPointer(builder), offset));
    }
}
