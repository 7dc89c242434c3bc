package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.TABLE;

import dev.lathe.mir.Opcode;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;
import dev.lathe.target.OperandKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one row of the instruction table, as bytes or as text. Its operands are the numbers of registers, and
 * immediates. Where a symbol stands for the last operand, there is no value for that one.
 */
final class Aarch64Code {
    static final int BYTES = 4;

    private Aarch64Code() {}

    static void write(Output output, Opcode row, long... operands) {
        if (output instanceof ObjectOutput object) {
            object.code().add(encode(row, operands), BYTES);
        } else {
            print((TextOutput) output, row, operands, null);
        }
    }

    static void write(Output output, Expression symbol, Opcode row, long... operands) {
        write(output, Objects.requireNonNull(Aarch64Reference.of(row, symbol)), row, operands);
    }

    static void write(Output output, Aarch64Reference reference, Opcode row, long... operands) {
        if (output instanceof ObjectOutput object) {
            object.relocated(
                    FixupKind.inInstruction(BYTES, reference.relocation()), reference.value(), encode(row, operands));
        } else {
            print((TextOutput) output, row, operands, reference);
        }
    }

    static int encode(Opcode row, long... operands) {
        long word = TABLE.encoding(row);
        int shape = shapeOf(row, operands);
        for (int index = 0; index < operands.length; index++) {
            OperandKind kind = TABLE.kind(row, index);
            long field = kind.registerClass() != null
                    ? registerField(kind, (int) operands[index])
                    : Aarch64Immediates.field(kind, operands[index], shape);
            if (field == Aarch64Immediates.UNFIT) {
                throw new IllegalStateException(row + " cannot take " + operands[index] + " as " + kind.name());
            }
            word |= TABLE.place(row, index, field);
        }
        return (int) word;
    }

    /** The stack pointer and the zero register have one encoding, and each operand means one of them by it. */
    static long registerField(OperandKind kind, int register) {
        int excluded = kind.codec() == Aarch64Formats.STACK ? Aarch64Registers.ZR : Aarch64Registers.SP;
        return register == excluded ? Aarch64Immediates.UNFIT : Aarch64Registers.encoding(register);
    }

    private static int shapeOf(Opcode row, long[] operands) {
        return Aarch64Shapes.allowedBy(row) == 0 ? 0 : (int) operands[operands.length - 1];
    }

    private static void print(TextOutput output, Opcode row, long[] operands, @Nullable Aarch64Reference reference) {
        StringBuilder text = output.text();
        int shape = shapeOf(row, operands);
        Aarch64Templates.ALL.print(row.id(), text, index -> {
            OperandKind kind = TABLE.kind(row, index);
            if (reference != null && index == operands.length) {
                text.append(kind.codec() == Aarch64Formats.OFFSET ? ", " : "").append(reference.operator());
                output.print(reference.value());
            } else if (kind.registerClass() != null) {
                Aarch64Syntax.addRegister(text, kind, (int) operands[index], shape);
            } else {
                text.append(Aarch64Syntax.immediate(kind, operands[index]));
            }
        });
    }
}
