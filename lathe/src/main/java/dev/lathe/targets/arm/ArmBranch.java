package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.mir.Opcode;
import dev.lathe.object.Expression;
import dev.lathe.object.LocalBranch;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import dev.lathe.target.FlagCondition;
import java.util.List;

/**
 * A branch within a function. One of more than 32 MiB finds no free register, so it builds its target on the stack and
 * pops it into the program counter.
 */
record ArmBranch(int condition) implements LocalBranch {
    static final int REACH = 1 << 25;
    static final int FAR_BYTES = 7 * ArmCode.WORD;

    private static final int DISTANCE_BITS = 24;

    /** What the program counter reads where the long form adds it, from that form's start. */
    private static final int FAR_ORIGIN = 2 * ArmCode.WORD + ArmCode.PC_BIAS;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Row(Opcode opcode, long... values) {}

    private static final List<Row> FAR_JUMP = List.of(
            new Row(ArmOpcodes.PUSH, ArmOperands.bitOf(R0) | ArmOperands.bitOf(R1)),
            new Row(ArmOpcodes.LDR, R0, PC, 3 * ArmCode.WORD, NO_REGISTER),
            new Row(ArmOpcodes.ADD, R0, PC, R0, NO_REGISTER, 0),
            new Row(ArmOpcodes.STR, R0, SP, ArmCode.WORD, NO_REGISTER),
            new Row(ArmOpcodes.POP, ArmOperands.bitOf(R0) | ArmOperands.bitOf(PC)));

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
        for (Row row : FAR_JUMP) {
            code.add(ArmCode.encode(row.opcode(), condition, row.values()), ArmCode.WORD);
        }
        // Over the distance, if the condition fails.
        code.add(ArmCode.encode(ArmOpcodes.B, FlagCondition.ALWAYS), ArmCode.WORD);
        code.add(distance - FAR_ORIGIN, ArmCode.WORD);
    }

    /** Prints the long form, which an assembler does not make by itself. */
    static void printFar(Symbol target, ArmCode code) {
        Output output = code.output();
        Symbol start = output.newLabel();
        Symbol after = output.newLabel();
        output.define(start);
        for (Row row : FAR_JUMP) {
            code.write(row.opcode(), row.values());
        }
        to(after, ArmCode.of(output));
        output.value(Expression.difference(target, start).plus(-FAR_ORIGIN), ArmCode.WORD);
        output.define(after);
    }
}
