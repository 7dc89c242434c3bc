package dev.lathe.targets.aarch64;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.TABLE;
import static dev.lathe.targets.aarch64.Aarch64Registers.SP;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.UnwindState;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Where a function keeps its callee-saved registers: in pairs where they can be, from the stack pointer up. */
final class Aarch64SavedRegisters {
    /** What one instruction moves: one register, or two of the same size. */
    record Group(int first, int second, int bytes, long offset) {
        boolean isPair() {
            return second != Operand.NO_REGISTER;
        }

        Opcode row(boolean stores) {
            Opcode single = stores
                    ? Aarch64AllocationSupport.storeOf(first, bytes)
                    : Aarch64AllocationSupport.loadOf(first, bytes);
            return isPair() ? Objects.requireNonNull(TABLE.twin(single, Aarch64Opcodes.PAIR)) : single;
        }

        Instruction transfer(Builder builder, boolean stores) {
            return isPair()
                    ? builder.emit(row(stores), physical(first), physical(second), physical(SP), immediate(offset))
                    : builder.emit(row(stores), physical(first), physical(SP), immediate(offset));
        }

        /** The state with these registers saved, if the area starts at this offset from the canonical frame address. */
        UnwindState addedTo(UnwindState state, long start) {
            UnwindState more = state.saving(first, start + offset);
            return isPair() ? more.saving(second, start + offset + bytes) : more;
        }
    }

    private final List<Group> groups = new ArrayList<>();
    private final long size;

    /** The frame pointer and the return address must come first if they are to make a frame record. */
    Aarch64SavedRegisters(MachineFunction function, IntList registers) {
        long offset = 0;
        int index = 0;
        while (index < registers.size()) {
            int first = registers.get(index++);
            boolean pairs = index < registers.size()
                    && Aarch64Registers.GPR.contains(first) == Aarch64Registers.GPR.contains(registers.get(index));
            int bytes = Aarch64CallingConventions.savedBytes(function, first);
            offset = Bits.alignUp(offset, bytes);
            groups.add(new Group(first, pairs ? registers.get(index++) : Operand.NO_REGISTER, bytes, offset));
            offset += pairs ? 2L * bytes : bytes;
        }
        size = Bits.alignUp(offset, Aarch64FrameLowering.STACK_ALIGNMENT);
    }

    List<Group> groups() {
        return groups;
    }

    long size() {
        return size;
    }
}
