package dev.lathe.legalize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Replaces one instruction that computes on values of one type. Each way of doing so is a subclass. */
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

    final int operand(int index) {
        return instruction.register(index);
    }
}
