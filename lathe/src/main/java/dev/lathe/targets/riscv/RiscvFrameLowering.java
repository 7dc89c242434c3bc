package dev.lathe.targets.riscv;

import static dev.lathe.targets.riscv.RiscvRegisters.GP;
import static dev.lathe.targets.riscv.RiscvRegisters.RA;
import static dev.lathe.targets.riscv.RiscvRegisters.S0;
import static dev.lathe.targets.riscv.RiscvRegisters.S1;
import static dev.lathe.targets.riscv.RiscvRegisters.SP;
import static dev.lathe.targets.riscv.RiscvRegisters.T1;
import static dev.lathe.targets.riscv.RiscvRegisters.TP;
import static dev.lathe.targets.riscv.RiscvRegisters.ZERO;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.NumberAttributes;
import dev.lathe.target.PassContext;

/** The frames of RISC-V: which registers they take, and how code reaches the stack pointer and the stack guard. */
final class RiscvFrameLowering extends CpuFrameLowering {
    static final int STACK_ALIGNMENT = 16;
    static final int FRAME_POINTER = S0;

    /** Points at the objects of a frame that is both realigned and of dynamic size. */
    static final int BASE_POINTER = S1;

    /** Never allocated, so that a far offset or a far jump can use it at any point. */
    static final int SCRATCH = T1;

    static final RegisterSet ALWAYS_RESERVED = RegisterSet.of(ZERO, RA, SP, GP, TP, SCRATCH);

    RiscvFrameLowering() {
        super(STACK_ALIGNMENT, ALWAYS_RESERVED, FRAME_POINTER, BASE_POINTER);
    }

    @Override
    public Writer newWriter(PassContext context, FrameLowering.Contents contents) {
        return new RiscvFrameWriter(context, contents);
    }

    @Override
    public int currentAddress(Builder builder, MachineType type, FrameObject object) {
        return pinned(builder, RiscvOpcodes.ADDI, type, Operand.frame(object, 0), Operand.immediate(0));
    }

    /** The value that a reserved register has at this point. */
    static int read(Builder builder, MachineType type, int register) {
        return pinned(builder, RiscvOpcodes.MV, type, Operand.physical(register));
    }

    @Override
    public void setStackPointer(Builder builder, int value) {
        builder.emit(RiscvOpcodes.MV, Operand.physical(SP), Operand.use(value)).setFlags(InstructionFlags.PINNED);
    }

    @Override
    public int loadStackGuard(Builder builder) {
        MachineFunction function = builder.function();
        if (!function.attributes().value("stack-protector-guard").equals("tls")) {
            return loadGlobalGuard(builder, MachineType.I64);
        }
        int thread = read(builder, MachineType.pointer(0, Long.SIZE), TP);
        long offset = NumberAttributes.value(function, "stack-protector-guard-offset", 0);
        return loadGuard(builder, MachineType.I64, builder.offset(thread, offset));
    }
}
