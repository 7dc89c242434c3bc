package dev.lathe.target;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;

/** What the optimizer needs to know about a machine to tell a gain from a loss. */
public interface Costs {
    /** How many registers the allocator has for values of a type. */
    int registerCount(MachineType type);

    /** How many of those keep their values across a call. */
    int preservedRegisterCount(MachineType type);

    /** Whether an access to a value of this type can add {@code index * scale} to its base for free. */
    boolean foldsIndex(long scale, MachineType accessed);

    /** Whether choosing between two values of a type by a scalar condition takes no branch, and few instructions. */
    boolean hasCheapSelect(MachineType type);

    /** Whether an instruction, generic or selected, is one step of a single cycle at a type that the machine has. */
    default boolean isCheap(Instruction instruction) {
        return switch (instruction.operation()) {
            case TARGET -> instruction.opcode().latency() <= 1;
            case ADD,
                    POINTER_ADD,
                    SUBTRACT,
                    AND,
                    OR,
                    XOR,
                    SHIFT_LEFT,
                    LOGICAL_SHIFT_RIGHT,
                    ARITHMETIC_SHIFT_RIGHT,
                    ZERO_EXTEND,
                    SIGN_EXTEND,
                    COMPARE -> true;
            default -> false;
        };
    }

    /** In cycles. */
    int mispredictionPenalty();
}
