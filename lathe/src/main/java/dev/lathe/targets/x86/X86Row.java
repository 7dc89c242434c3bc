package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.target.OperandKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the encoder needs of a row for every instruction, gathered once.
 *
 * @param recipe the fields of the format {@code op}
 * @param address where the address starts among the operands, or -1
 * @param immediate the kind of the operand {@code imm}
 * @param general a bit for each operand that is a general register; {@code vector} and {@code bytes} are alike
 */
record X86Row(
        long recipe,
        int operandCount,
        int address,
        @Nullable OperandKind immediate,
        int general,
        int vector,
        int bytes,
        boolean locked) {
    /** Workers may race to fill an entry, with equal and immutable values. */
    private static final @Nullable X86Row[] ROWS = new X86Row[TABLE.size()];

    static X86Row of(Opcode opcode) {
        X86Row row = ROWS[opcode.id()];
        if (row == null) {
            row = gather(opcode);
            ROWS[opcode.id()] = row;
        }
        return row;
    }

    private static X86Row gather(Opcode opcode) {
        long recipe = TABLE.encoding(opcode);
        if (recipe == 0) {
            throw new IllegalStateException("the pseudo-instruction " + opcode + " was not expanded");
        }
        List<OperandDescriptor> operands = opcode.operands();
        int general = 0;
        int vector = 0;
        int bytes = 0;
        for (int index = 0; index < operands.size(); index++) {
            OperandDescriptor operand = operands.get(index);
            if (operand.registerClass() == X86Registers.XMM) {
                vector |= 1 << index;
            } else if (operand.registerClass() != null) {
                general |= 1 << index;
                bytes |= operand.bits() == Byte.SIZE ? 1 << index : 0;
            }
        }
        int immediate = X86Formats.Op.imm(recipe);
        return new X86Row(
                recipe,
                operands.size(),
                TABLE.addressIndex(opcode),
                immediate < 0 ? null : TABLE.kind(opcode, immediate),
                general,
                vector,
                bytes,
                TABLE.has(opcode, X86Opcodes.LOCKED));
    }
}
