package dev.lathe.legalize;

import dev.lathe.ir.Flags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.IdentityHashMap;

/** Turns pointers into the integers of their width, in place. */
final class Pointers {
    private final RegisterTable registers;

    /** Block moves have no {@link MemoryAccess}: only their operands' types told their address spaces. */
    private final IdentityHashMap<Instruction, int[]> addressSpaces = new IdentityHashMap<>(0);

    /** The registers below this one are done. */
    private int done = 1;

    Pointers(RegisterTable registers) {
        this.registers = registers;
    }

    /** Retypes the registers that were made since the last call. */
    void makeIntegers() {
        for (; done < registers.limit(); done++) {
            MachineType type = registers.type(done);
            if (type.isPointer()) {
                if (type.addressSpace() != 0) {
                    noteBlockMoves(done, type.addressSpace());
                }
                registers.setType(done, type.asInteger());
            }
        }
    }

    private void noteBlockMoves(int pointer, int addressSpace) {
        for (int use = 0; use < registers.useCount(pointer); use++) {
            Instruction user = registers.user(pointer, use);
            switch (user.operation()) {
                case MEMORY_COPY, MEMORY_MOVE, MEMORY_SET ->
                    addressSpaces.computeIfAbsent(user, _ -> new int[2])[registers.useOperandIndex(pointer, use)] =
                            addressSpace;
                default -> {}
            }
        }
    }

    /** The address space of a block move's destination (operand 0) or source (operand 1). */
    int addressSpace(Instruction blockMove, int operand) {
        int[] spaces = addressSpaces.get(blockMove);
        return spaces == null ? 0 : spaces[operand];
    }

    /** An offset that does not wrap as a signed number may still take the sum across the sign. */
    static void makeAddition(Instruction pointerAdd) {
        pointerAdd.setOpcode(Operation.ADD.opcode());
        pointerAdd.setFlags(pointerAdd.flags() & ~Flags.NO_SIGNED_WRAP);
    }
}
