package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.NONE;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.target.AllocationSupport;

/**
 * Moves values within a bank. A vector register is moved and spilled in the active lanes only, which is all that a
 * lane's own path needs. {@link ScalarSpills} finds a place for the scalar ones later.
 */
record AmdgpuAllocationSupport(Chip chip) implements AllocationSupport {
    @Override
    public int registerBytes(int register) {
        return Banks.wordCount(register) * Banks.WORD_BYTES;
    }

    @Override
    public void copy(Builder builder, int destination, int source, int bytes) {
        if (Banks.isVector(destination) != Banks.isVector(source)) {
            throw new IllegalStateException("the allocator moves a value to the other bank");
        }
        builder.emit(
                Banks.isVector(destination) ? MOVE_TO_VECTORS : MOVE_TO_SCALARS,
                physical(destination),
                physical(source));
    }

    @Override
    public void load(Builder builder, int destination, FrameObject slot) {
        if (Banks.isVector(destination)) {
            loadVectors(builder, destination, Operand.frame(slot, 0));
        } else {
            builder.emit(RELOAD_SCALARS, physical(destination), Operand.frame(slot, 0));
        }
    }

    @Override
    public void store(Builder builder, FrameObject slot, int source) {
        if (Banks.isVector(source)) {
            storeVectors(builder, Operand.frame(slot, 0), source);
        } else {
            builder.emit(SPILL_SCALARS, physical(source), Operand.frame(slot, 0));
        }
    }

    static Instruction loadVectors(Builder builder, int destination, long base) {
        int words = Banks.wordCount(destination);
        Opcode opcode = words == 1 ? SCRATCH_LOAD_B32 : words == 2 ? SCRATCH_LOAD_B64 : SCRATCH_LOAD_B128;
        return builder.emit(opcode, physical(destination), NONE, base, immediate(0), immediate(0));
    }

    static Instruction storeVectors(Builder builder, long base, int source) {
        int words = Banks.wordCount(source);
        Opcode opcode = words == 1 ? SCRATCH_STORE_B32 : words == 2 ? SCRATCH_STORE_B64 : SCRATCH_STORE_B128;
        return builder.emit(opcode, NONE, physical(source), base, immediate(0), immediate(0));
    }

    /** gfx9's long form has no room for a literal. */
    @Override
    public boolean canUntie(Instruction instruction) {
        long first = instruction.operand(2);
        return chip.isGfx11()
                || !Operand.isImmediate(first)
                || InlineConstants.has(
                        instruction.immediate(2),
                        instruction.opcode().operands().get(2).bits());
    }

    @Override
    public void untie(Instruction instruction) {
        Opcode opcode = instruction.opcode() == V_FMAC_F32 ? V_FMA_F32 : V_FMA_F64;
        long result = physical(instruction.register(0));
        new Builder(instruction.function())
                .before(instruction)
                .emit(opcode, result, instruction.operand(2), instruction.operand(3), physical(instruction.register(1)))
                .setAttachment(instruction.attachment());
        instruction.erase();
    }
}
