package dev.lathe.optimize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;

/** Reads generic shifts. */
final class Shifts {
    private Shifts() {}

    /** The amount of a shift; negative unless it is a constant below the width. */
    static int constantAmount(Instruction shift) {
        Instruction amount = shift.source(2);
        boolean inRange = amount.operation() == Operation.CONSTANT
                && Long.compareUnsigned(amount.immediate(1), shift.type(0).scalarBits()) < 0;
        return inRange ? (int) amount.immediate(1) : -1;
    }
}
