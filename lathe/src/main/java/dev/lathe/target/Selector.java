package dev.lathe.target;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.RegisterClass;
import org.jspecify.annotations.Nullable;

/**
 * Turns one function's generic instructions into a machine's. It is asked about users before their operands'
 * definitions, so those are still generic, and it may fold them in.
 */
public interface Selector {
    /**
     * Replaces an instruction by others at its place, and tells whether it could. They may use leaves and be generic, to
     * be selected in their turn; but a leaf that was placed must become target instructions that use no leaf.
     */
    boolean select(Instruction instruction);

    /**
     * Replaces a selected instruction by one that reads an operand straight from memory, if the machine has one.
     *
     * @param load the generic load of that operand, which the caller erases
     * @return the replacement
     */
    default @Nullable Instruction foldLoad(Instruction load, Instruction user, int operandIndex) {
        return null;
    }

    /** Folds what it can into the operands of inline assembly, which is otherwise left as it is. */
    default void foldIntoAssembly(Instruction assembly) {}

    /** The class of a register that no instruction has constrained. */
    RegisterClass classOf(MachineType type);

    /** Called once, when everything is selected. */
    default void cleanUp() {}
}
