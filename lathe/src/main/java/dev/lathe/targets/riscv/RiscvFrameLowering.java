package dev.lathe.targets.riscv;

import static dev.lathe.targets.riscv.RiscvRegisters.*;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;

/** The frames of RISC-V: which registers they take, and how code reaches the stack pointer and the stack guard. */
final class RiscvFrameLowering extends CpuFrameLowering {
    static final int STACK_ALIGNMENT = 16;
    static final int FRAME_POINTER = S0;

    static final int BASE_POINTER = S1;

    /** Never allocated, so that a far offset or a far jump can use it at any point. */
    static final int SCRATCH = T1;

    static final RegisterSet ALWAYS_RESERVED = RegisterSet.of(ZERO, RA, SP, GP, TP, SCRATCH);

    RiscvFrameLowering() {
        super(
                STACK_ALIGNMENT,
                ALWAYS_RESERVED,
                new Pointers(SP, FRAME_POINTER, BASE_POINTER),
                new Places(-2 * Long.BYTES, -Long.BYTES, Long.BYTES));
    }

    @Override
    public Writer newWriter(PassContext context, FrameLowering.Contents contents) {
        return new RiscvFrameWriter(context, contents);
    }

    @Override
    public int currentAddress(Builder builder, MachineType type, FrameObject object) {
        return pinned(builder, RiscvOpcodes.ADDI, type, Operand.frame(object, 0), Operand.immediate(0));
    }

    @Override
    public Jumps jumps() {
        return new Jumps(RiscvOpcodes.RESUME_POINT, RiscvOpcodes.LONG_JUMP);
    }

    @Override
    protected Instruction move(Builder builder, long destination, long source) {
        return builder.emit(RiscvOpcodes.MV, destination, source);
    }

    @Override
    public int threadPointer(Builder builder, MachineType type) {
        return read(builder, type, TP);
    }

    @Override
    public int reference(Builder builder, MachineType type, long symbol) {
        return builder.value(RiscvOpcodes.ADDRESS, type, symbol);
    }

    @Override
    public int fromThreadPointer(Builder builder, MachineType type, int offset) {
        return builder.value(RiscvOpcodes.ADD, type, Operand.use(offset), Operand.physical(TP));
    }

    @Override
    public int loadStackGuard(Builder builder) {
        return loadUsualGuard(builder, MachineType.I64);
    }
}
