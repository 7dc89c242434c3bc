package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.support.Bits;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.FlagCondition;

/** Moves values on ARM, between core registers, pairs of them, singles, doubles and slots. */
final class ArmAllocationSupport implements AllocationSupport {
    @Override
    public int registerBytes(int register) {
        return GPR.contains(register) || SPR.contains(register) ? Integer.BYTES : Long.BYTES;
    }

    @Override
    public void copy(Builder builder, int destination, int source, int bytes) {
        if (GPR.contains(destination) && GPR.contains(source)) {
            builder.emit(ArmOpcodes.MOV, physical(destination), physical(source), Operand.NONE, immediate(0));
        } else if (PAIR.contains(destination) && PAIR.contains(source)) {
            copy(builder, part(destination, LOW), part(source, LOW), Integer.BYTES);
            copy(builder, part(destination, HIGH), part(source, HIGH), Integer.BYTES);
        } else if (PAIR.contains(destination)) {
            builder.emit(ArmOpcodes.VMOVRRD, low(destination), high(destination), physical(source));
        } else if (PAIR.contains(source)) {
            builder.emit(ArmOpcodes.VMOVDRR, physical(destination), low(source), high(source));
        } else {
            builder.emit(floatMove(destination, source), physical(destination), physical(source));
        }
    }

    /** The move between two registers of one size, of which at least one is a float register. */
    static Opcode floatMove(int destination, int source) {
        if (DPR.contains(destination)) {
            return ArmOpcodes.VMOVD;
        }
        return GPR.contains(source)
                ? ArmOpcodes.VMOVSR
                : GPR.contains(destination) ? ArmOpcodes.VMOVRS : ArmOpcodes.VMOVS;
    }

    private static int part(int pair, int index) {
        return FILE.subRegister(pair, index);
    }

    private static long low(int pair) {
        return physical(part(pair, LOW));
    }

    private static long high(int pair) {
        return physical(part(pair, HIGH));
    }

    @Override
    public void load(Builder builder, int destination, FrameObject slot) {
        Opcode ofFloat = SPR.contains(destination) ? ArmOpcodes.VLDRS : ArmOpcodes.VLDRD;
        access(builder, ArmOpcodes.LDR, ofFloat, destination, slot);
    }

    @Override
    public void store(Builder builder, FrameObject slot, int source) {
        access(builder, ArmOpcodes.STR, SPR.contains(source) ? ArmOpcodes.VSTRS : ArmOpcodes.VSTRD, source, slot);
    }

    private void access(Builder builder, Opcode ofWord, Opcode ofFloat, int register, FrameObject slot) {
        if (PAIR.contains(register)) {
            accessAt(builder, ofWord, part(register, LOW), slot, 0);
            accessAt(builder, ofWord, part(register, HIGH), slot, Integer.BYTES);
        } else {
            accessAt(builder, GPR.contains(register) ? ofWord : ofFloat, register, slot, 0);
        }
    }

    private void accessAt(Builder builder, Opcode opcode, int register, FrameObject slot, int offset) {
        builder.emit(opcode, physical(register), Operand.frame(slot, 0), immediate(offset), Operand.NONE)
                .setAttachment(MemoryAccess.of(registerBytes(register), Bits.alignmentAt(slot.alignment(), offset)));
    }

    /** A conditional move of a plain register can keep either operand. */
    @Override
    public int commutableOperand(Instruction instruction, int index) {
        Opcode opcode = instruction.opcode();
        boolean movesRegister = opcode == ArmOpcodes.VMOVS_IF
                || opcode == ArmOpcodes.VMOVD_IF
                || (opcode == ArmOpcodes.MOV_IF && ArmOperandMatcher.isPlainRegister(instruction, 2));
        return movesRegister ? 2 : -1;
    }

    @Override
    public void commuted(Instruction instruction) {
        int last = instruction.operandCount() - 1;
        instruction.setOperand(last, immediate(FlagCondition.inverse((int) instruction.immediate(last))));
    }
}
