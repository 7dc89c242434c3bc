package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.arm.ArmOpcodes.TABLE;

import dev.lathe.mir.Opcode;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;
import dev.lathe.target.FlagCondition;

/** Writes rows of the instruction table under one condition, as bytes or as text. {@link ArmOperands} has their values. */
record ArmCode(Output output, int condition) {
    static final int WORD = Integer.BYTES;

    /** How far past an instruction the program counter reads. */
    static final int PC_BIAS = 8;

    private static final int CONDITION_SHIFT = 28;

    static ArmCode of(Output output) {
        return new ArmCode(output, FlagCondition.ALWAYS);
    }

    ArmCode when(int other) {
        return new ArmCode(output, other);
    }

    void write(Opcode opcode, long... values) {
        int own = TABLE.has(opcode, ArmOpcodes.CONDITIONAL) ? (int) values[values.length - 1] : condition;
        if (output instanceof ObjectOutput object) {
            object.code().add(encode(opcode, own, values), WORD);
            return;
        }
        StringBuilder text = ((TextOutput) output).text();
        int end = text.length();
        ArmTemplates.ALL.print(opcode.id(), text, index -> ArmOperands.print(text, opcode, values, index));
        if (own != FlagCondition.ALWAYS) {
            while (" .\n".indexOf(text.charAt(end)) < 0) {
                end++;
            }
            text.insert(end, FlagCondition.name(own));
        }
    }

    static int encode(Opcode opcode, int condition, long... values) {
        long word = TABLE.encoding(opcode);
        for (int index = 0; index < values.length; index++) {
            long bits = opcode.operands().get(index).registerClass() != null
                    ? ArmRegisters.encoding((int) values[index])
                    : ArmOperands.encode(TABLE.kind(opcode, index).codec(), values, index);
            word |= TABLE.place(opcode, index, bits);
        }
        return (int) word ^ (FlagCondition.ALWAYS ^ condition) << CONDITION_SHIFT;
    }

    /** Some rows have another use for the bits of the condition. */
    static boolean takesCondition(Opcode opcode) {
        return TABLE.encoding(opcode) >>> CONDITION_SHIFT == FlagCondition.ALWAYS
                && opcode != ArmOpcodes.BKPT
                && opcode != ArmOpcodes.UDF;
    }

    /** Starts a line of text whose operands no template has. */
    TextOutput line(String mnemonic) {
        TextOutput text = (TextOutput) output;
        text.text()
                .append('\t')
                .append(mnemonic)
                .append(condition == FlagCondition.ALWAYS ? "" : FlagCondition.name(condition))
                .append(' ');
        return text;
    }

    void withRegisters(Opcode opcode, int destination, int left, int right) {
        write(opcode, destination, left, right, NO_REGISTER, 0);
    }

    void compare(int left, int right) {
        write(ArmOpcodes.CMP, left, right, NO_REGISTER, 0);
    }

    void move(int destination, int source) {
        write(ArmOpcodes.MOV, destination, source, NO_REGISTER, 0);
    }

    void loadConstant(int register, int value) {
        if (ArmImmediates.fits(value)) {
            write(ArmOpcodes.MOV, register, NO_REGISTER, NO_REGISTER, value);
        } else if (ArmImmediates.fits(~value)) {
            write(ArmOpcodes.MVN, register, NO_REGISTER, NO_REGISTER, ~value);
        } else {
            write(ArmOpcodes.MOVW, register, value & 0xFFFF);
            if (value >>> Short.SIZE != 0) {
                write(ArmOpcodes.MOVT, register, register, value >>> Short.SIZE);
            }
        }
    }

    /** Takes up to four instructions, each of which moves the sum the same way, and no other register. */
    void addOffset(int destination, int base, int offset) {
        if (offset == 0) {
            move(destination, base);
        }
        int source = base;
        for (int rest = Math.abs(offset); rest != 0; source = destination) {
            int part = ArmImmediates.lowestPart(rest);
            write(offset < 0 ? ArmOpcodes.SUB : ArmOpcodes.ADD, destination, source, NO_REGISTER, NO_REGISTER, part);
            rest -= part;
        }
    }
}
