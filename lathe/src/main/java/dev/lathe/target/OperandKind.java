package dev.lathe.target;

import dev.lathe.mir.RegisterClass;
import org.jspecify.annotations.Nullable;

/**
 * What may stand in an operand of a target's instruction, as a {@code kind} statement describes it.
 *
 * @param bits how much of a register or of memory is accessed, or the width of an immediate
 * @param codec one of the target's constants, which tells its encoder, printer and assembler how to treat the value
 * @param alignment what an access to memory requires, in bytes
 */
public record OperandKind(
        String name, Sort sort, @Nullable RegisterClass registerClass, int bits, int codec, int alignment) {
    public enum Sort {
        REGISTER,
        IMMEDIATE,
        /** Several operands that are written as one, such as an address. */
        COMPOUND,
        /** A compound address that the instruction reads or writes through. */
        MEMORY
    }

    public boolean isCompound() {
        return sort == Sort.COMPOUND || sort == Sort.MEMORY;
    }
}
