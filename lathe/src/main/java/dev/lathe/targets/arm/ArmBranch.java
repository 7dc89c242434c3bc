package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.object.LocalBranch;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;

/**
 * A branch within a function. One of more than 32 MiB finds no free register, so it builds its target on the stack and
 * pops it into the program counter.
 */
record ArmBranch(int condition) implements LocalBranch {
    static final int REACH = 1 << 25;
    static final int FAR_BYTES = 7 * ArmCode.WORD;

    private static final int DISTANCE_BITS = 24;

    static void to(Symbol target, ArmCode code) {
        if (code.output() instanceof ObjectOutput object) {
            object.branch(new ArmBranch(code.condition()), target);
        } else {
            TextOutput text = code.line("b");
            text.print(target);
            text.text().append('\n');
        }
    }

    static boolean reaches(long fromProgramCounter) {
        return fromProgramCounter >= -REACH && fromProgramCounter < REACH;
    }

    /** The field of a branch that goes so far from what the program counter reads. */
    static long field(long fromProgramCounter) {
        return Bits.zeroExtend(fromProgramCounter / ArmCode.WORD, DISTANCE_BITS);
    }

    @Override
    public int sizeFor(long distance) {
        return reaches(distance - ArmCode.PC_BIAS) ? ArmCode.WORD : FAR_BYTES;
    }

    @Override
    public void write(ByteList code, int size, long distance) {
        if (distance % ArmCode.WORD != 0) {
            throw new InvalidInputException(null, "assembly has left the code after it misaligned");
        }
        if (size == ArmCode.WORD) {
            code.add(ArmCode.encode(ArmOpcodes.B, condition) | field(distance - ArmCode.PC_BIAS), size);
            return;
        }
        int[] words = {
            ArmCode.encode(ArmOpcodes.PUSH, condition, ArmOperands.bitOf(R0) | ArmOperands.bitOf(R1)),
            ArmCode.encode(ArmOpcodes.LDR, condition, R0, PC, 3 * ArmCode.WORD, NO_REGISTER),
            ArmCode.encode(ArmOpcodes.ADD, condition, R0, PC, R0, NO_REGISTER, 0),
            ArmCode.encode(ArmOpcodes.STR, condition, R0, SP, ArmCode.WORD, NO_REGISTER),
            ArmCode.encode(ArmOpcodes.POP, condition, ArmOperands.bitOf(R0) | ArmOperands.bitOf(PC)),
            // Over the distance, if the condition fails.
            ArmCode.encode(ArmOpcodes.B, ArmCondition.ALWAYS),
            (int) distance - 2 * ArmCode.WORD - ArmCode.PC_BIAS
        };
        for (int word : words) {
            code.add(word, ArmCode.WORD);
        }
    }
}
