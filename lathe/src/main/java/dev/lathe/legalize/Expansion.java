package dev.lathe.legalize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Writes one instruction in terms of others of the same type. Each family of operations has a subclass. */
abstract class Expansion {
    final LegalBuilder code;
    final Instruction instruction;
    final Operation operation;
    final MachineType type;

    /** Of one lane, in bits. */
    final int width;

    Expansion(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.operation = instruction.operation();
        this.type = Rules.workingType(instruction);
        this.width = type.scalarBits();
    }

    /** Gives no register, and makes nothing, for an operation that has no expansion. */
    abstract int expand();
}
