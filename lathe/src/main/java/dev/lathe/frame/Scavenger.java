package dev.lathe.frame;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import java.util.BitSet;

/**
 * Finds a register that holds nothing of value at a point of an allocated function, for code that is added there.
 *
 * <p>It looks a short way down the block for one that is written before it is read, so it needs no analysis, and may
 * miss one. What it finds is changed by the block anyway, and so has been saved if it must be.
 */
public final class Scavenger {
    private static final int HORIZON = 64;

    private Scavenger() {}

    /** A member of {@code candidates} that is free just before an instruction, or {@link Operand#NO_REGISTER}. */
    public static int findBefore(Instruction position, RegisterSet candidates) {
        RegisterFile file = position.function().registers().file();
        BitSet readUnits = new BitSet();
        Instruction cursor = position;
        for (int distance = 0; cursor != null && distance < HORIZON && !receivesValues(cursor); distance++) {
            for (int index = 0; index < cursor.operandCount(); index++) {
                if (Operand.isPhysical(cursor.operand(index)) && !Operand.isDefinition(cursor.operand(index))) {
                    for (int unit : file.units(cursor.register(index))) {
                        readUnits.set(unit);
                    }
                }
            }
            for (int register = candidates.next(0); register >= 0; register = candidates.next(register + 1)) {
                if (writes(cursor, register) && !hasAny(readUnits, file.units(register))) {
                    return register;
                }
            }
            cursor = cursor.next();
        }
        return Operand.NO_REGISTER;
    }

    /** These define what their registers already hold. */
    private static boolean receivesValues(Instruction instruction) {
        return instruction.operation() == Operation.PARAMETERS || instruction.operation() == Operation.LANDING_PAD;
    }

    private static boolean writes(Instruction instruction, int register) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isDefinition(instruction.operand(index)) && instruction.register(index) == register) {
                return true;
            }
        }
        return instruction.clobbers().contains(register);
    }

    private static boolean hasAny(BitSet set, int[] members) {
        for (int member : members) {
            if (set.get(member)) {
                return true;
            }
        }
        return false;
    }
}
