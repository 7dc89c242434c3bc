package dev.lathe.targets.riscv;

import static dev.lathe.targets.riscv.RiscvOpcodes.TABLE;

import dev.lathe.mir.Opcode;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;
import java.util.List;
import java.util.Locale;

/** Writes one row of the instruction table, as bytes or as text. Its operands are registers' numbers and immediates. */
final class RiscvCode {
    /** By their encodings. */
    static final List<String> ROUNDING_MODES = List.of("rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn");

    /** What a fence orders, by the bits for input, output, reading and writing. */
    static final List<String> ACCESS_SETS = List.of("0 w r rw o ow or orw i iw ir irw io iow ior iorw".split(" ", -1));

    private RiscvCode() {}

    static void write(Output output, Opcode opcode, long... operands) {
        if (output instanceof ObjectOutput object) {
            add(object, encode(opcode, operands), true);
        } else {
            print(((TextOutput) output).text(), opcode, operands);
        }
    }

    static void add(ObjectOutput output, int word, boolean compresses) {
        int compressed = compresses ? RiscvCompression.of(word) : RiscvCompression.NONE;
        if (compressed == RiscvCompression.NONE) {
            output.code().add(word, Integer.BYTES);
        } else {
            output.code().add(compressed, Short.BYTES);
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
                switch (TABLE.kind(opcode, index).codec()) {
                    case RiscvFormats.ROUNDING_MODE -> text.append(ROUNDING_MODES.get((int) operands[index]));
                    case RiscvFormats.ACCESS_SET -> text.append(ACCESS_SETS.get((int) operands[index]));
                    default -> text.append(operands[index]);
                }
            }
        });
    }

    static String nameOf(int register) {
        return RiscvRegisters.FILE.register(register).name().toLowerCase(Locale.ROOT);
    }
}
