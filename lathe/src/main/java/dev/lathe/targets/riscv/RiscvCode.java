package dev.lathe.targets.riscv;

import static dev.lathe.targets.riscv.RiscvOpcodes.TABLE;

import dev.lathe.mir.Opcode;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;
import java.util.Locale;

/** Writes one row of the instruction table, as bytes or as text. Its operands are registers' numbers and immediates. */
final class RiscvCode {
    private RiscvCode() {}

    static void write(Output output, Opcode opcode, long... operands) {
        if (output instanceof ObjectOutput object) {
            int word = encode(opcode, operands);
            int compressed = RiscvCompression.of(word);
            if (compressed == RiscvCompression.NONE) {
                object.code().add(word, Integer.BYTES);
            } else {
                object.code().add(compressed, Short.BYTES);
            }
        } else {
            print(((TextOutput) output).text(), opcode, operands);
        }
    }

    static int encode(Opcode opcode, long... operands) {
        long word = TABLE.encoding(opcode);
        for (int index = 0; index < operands.length; index++) {
            long value = isRegister(opcode, index) ? RiscvRegisters.encoding((int) operands[index]) : operands[index];
            word |= TABLE.place(opcode, index, value);
        }
        return (int) word;
    }

    private static boolean isRegister(Opcode opcode, int index) {
        return opcode.operands().get(index).registerClass() != null;
    }

    private static void print(StringBuilder text, Opcode opcode, long[] operands) {
        RiscvTemplates.ALL.print(opcode.id(), text, index -> {
            if (TABLE.kind(opcode, index).isCompound()) {
                text.append(operands[index + 1])
                        .append('(')
                        .append(nameOf((int) operands[index]))
                        .append(')');
            } else if (isRegister(opcode, index)) {
                text.append(nameOf((int) operands[index]));
            } else {
                text.append(operands[index]);
            }
        });
    }

    static String nameOf(int register) {
        return RiscvRegisters.FILE.register(register).name().toLowerCase(Locale.ROOT);
    }
}
