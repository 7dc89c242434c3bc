package dev.lathe.mir;

import org.jspecify.annotations.Nullable;

/**
 * What a target's opcode asks of one operand.
 *
 * @param registerClass the class that it must have if it is a register; null if it never is one
 * @param role a register {@link Operand} with the definition mark and the constraint that the operand gets
 * @param bits how much of a register the instruction reads or writes, or an immediate's width
 */
public record OperandDescriptor(String name, @Nullable RegisterClass registerClass, long role, int bits) {
    public boolean isDefinition() {
        return Operand.isDefinition(role);
    }
}
