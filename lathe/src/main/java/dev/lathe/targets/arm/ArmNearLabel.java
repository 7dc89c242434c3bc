package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.arm.ArmRegisters.PC;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.mir.Opcode;
import dev.lathe.object.LocalBranch;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.support.ByteList;

/** A load from a label of its own section or, if the row is {@code ADD}, the address of one. */
record ArmNearLabel(Opcode opcode, int register, int condition) implements LocalBranch {
    static void write(Opcode opcode, int register, Symbol label, ArmCode code) {
        if (code.output() instanceof ObjectOutput object) {
            object.branch(new ArmNearLabel(opcode, register, code.condition()), label);
        } else {
            TextOutput text = code.line(opcode == ArmOpcodes.LDR ? "ldr" : "vldr");
            text.text().append(ArmOperands.nameOf(register)).append(", ");
            text.print(label);
            text.text().append('\n');
        }
    }

    @Override
    public int sizeFor(long distance) {
        return ArmCode.WORD;
    }

    @Override
    public void write(ByteList code, int size, long distance) {
        int offset = (int) distance - ArmCode.PC_BIAS;
        if (opcode == ArmOpcodes.ADD && ArmImmediates.fits(Math.abs(offset))) {
            Opcode row = offset < 0 ? ArmOpcodes.SUB : opcode;
            code.add(ArmCode.encode(row, condition, register, PC, NO_REGISTER, NO_REGISTER, Math.abs(offset)), size);
        } else if (opcode != ArmOpcodes.ADD
                && ArmOperands.fitsOffset(ArmOpcodes.TABLE.kind(opcode, 1).codec(), offset)) {
            code.add(ArmCode.encode(opcode, condition, register, PC, offset, NO_REGISTER), size);
        } else {
            throw new InvalidInputException(null, "a label is out of the reach of the instruction that names it");
        }
    }
}
