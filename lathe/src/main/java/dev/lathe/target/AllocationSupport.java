package dev.lathe.target;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterSet;

/**
 * What the register allocator asks of a machine: how to move values, and which other forms an instruction has.
 *
 * <p>Registers here are physical. Moves must leave the condition flags alone. The size of a slot is a power of two from 4, and
 * loads and stores move all of it.
 */
public interface AllocationSupport {
    /** The most that a register can hold. */
    int registerBytes(int register);

    /** The registers that shorter encodings can name, if only a few can. Values with many uses get them first. */
    default RegisterSet compactRegisters() {
        return RegisterSet.EMPTY;
    }

    /** Copies at least the low {@code bytes} between two registers, which may be of different classes. */
    void copy(Builder builder, int destination, int source, int bytes);

    void load(Builder builder, int destination, FrameObject slot);

    void store(Builder builder, FrameObject slot, int source);

    /**
     * Repeats an instruction that uses no virtual register, with another destination. A machine whose {@link
     * Property#REMATERIALIZABLE} opcodes write the flags must avoid those where the flags are live.
     */
    default void rematerialize(Builder builder, Instruction original, int destination) {
        long[] operands = original.operands();
        operands[0] = Operand.asDefinition(Operand.physical(destination));
        builder.insert(original.copyWith(operands));
    }

    /**
     * Whether a slot of this size can stand for a register operand. It stands for a tied definition and its use at once.
     * An instruction gets at most one slot, and must write all of it if it writes any.
     */
    default boolean canFoldSlot(Instruction instruction, int index, int bytes) {
        return false;
    }

    /** Replaces the instruction by the form that {@link #canFoldSlot} promised. Only the folded operands are still virtual. */
    default void foldSlot(Instruction instruction, int index, FrameObject slot) {
        throw new IllegalStateException(instruction + " takes no slot");
    }

    /** Whether the instruction can read a use from the unchanging memory that {@code load} reads. */
    default boolean canFoldLoad(Instruction instruction, int index, Instruction load) {
        return false;
    }

    /** Replaces the instruction by the form that {@link #canFoldLoad} promised. */
    default void foldLoad(Instruction instruction, int index, Instruction load) {
        throw new IllegalStateException(instruction + " takes no load");
    }

    /** Whether an instruction whose first two operands are tied has a form in which they need not be. */
    default boolean canUntie(Instruction instruction) {
        return false;
    }

    /** Replaces the instruction, whose tied operands got different registers, by the form that {@link #canUntie} promised. */
    default void untie(Instruction instruction) {
        throw new IllegalStateException(instruction + " has only two addresses");
    }

    /** The operand that could take the place of the tied use at {@code index}, or -1. */
    default int commutableOperand(Instruction instruction, int index) {
        boolean isFirstUse = index > 0 && Operand.isDefinition(instruction.operand(index - 1));
        return instruction.has(Property.COMMUTES) && isFirstUse ? index + 1 : -1;
    }

    /** Makes up for the exchange of the two operands, as by inverting a condition. */
    default void commuted(Instruction instruction) {}
}
