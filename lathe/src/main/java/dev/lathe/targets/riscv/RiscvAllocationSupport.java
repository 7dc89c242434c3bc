package dev.lathe.targets.riscv;

import static dev.lathe.mir.Operand.physical;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.target.AllocationSupport;

/** Moves values on RISC-V. A {@code float} is moved with the ones above it that mark it as one. */
final class RiscvAllocationSupport implements AllocationSupport {
    static boolean isFloat(int register) {
        return RiscvRegisters.FPR.contains(register);
    }

    @Override
    public RegisterSet compactRegisters() {
        return RiscvRegisters.POPULAR_GPR.members();
    }

    @Override
    public int registerBytes(int register) {
        return Long.BYTES;
    }

    @Override
    public void copy(Builder builder, int destination, int source, int bytes) {
        if (isFloat(destination) && isFloat(source)) {
            builder.emit(RiscvOpcodes.FSGNJ_D, physical(destination), physical(source), physical(source));
        } else if (isFloat(destination)) {
            Opcode move = bytes > Float.BYTES ? RiscvOpcodes.FMV_D_X : RiscvOpcodes.FMV_W_X;
            builder.emit(move, physical(destination), physical(source));
        } else {
            builder.emit(
                    isFloat(source) ? RiscvOpcodes.FMV_X_D : RiscvOpcodes.MV, physical(destination), physical(source));
        }
    }

    @Override
    public void load(Builder builder, int destination, FrameObject slot) {
        access(builder, loadOf(destination, slot.size()), destination, slot);
    }

    @Override
    public void store(Builder builder, FrameObject slot, int source) {
        access(builder, storeOf(source, slot.size()), source, slot);
    }

    static Opcode loadOf(int register, long bytes) {
        if (isFloat(register)) {
            return bytes > Float.BYTES ? RiscvOpcodes.FLD : RiscvOpcodes.FLW;
        }
        return bytes > Integer.BYTES ? RiscvOpcodes.LD : RiscvOpcodes.LW;
    }

    static Opcode storeOf(int register, long bytes) {
        if (isFloat(register)) {
            return bytes > Float.BYTES ? RiscvOpcodes.FSD : RiscvOpcodes.FSW;
        }
        return bytes > Integer.BYTES ? RiscvOpcodes.SD : RiscvOpcodes.SW;
    }

    private static void access(Builder builder, Opcode opcode, int register, FrameObject slot) {
        builder.emit(opcode, physical(register), Operand.frame(slot, 0), Operand.immediate(0))
                .setAttachment(MemoryAccess.of((int) slot.size(), slot.alignment()));
    }

    @Override
    public int commutableOperand(Instruction instruction, int index) {
        boolean isChoice =
                instruction.opcode() == RiscvOpcodes.MOVE_IF || instruction.opcode() == RiscvOpcodes.FLOAT_MOVE_IF;
        return isChoice && Operand.isVirtual(instruction.operand(2)) ? 2 : -1;
    }

    @Override
    public void commuted(Instruction instruction) {
        instruction.setOperand(3, Operand.immediate(RiscvBranch.inverse((int) instruction.immediate(3))));
    }
}
