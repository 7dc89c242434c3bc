package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Expression;
import dev.lathe.support.Bits;
import dev.lathe.target.OperandKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instruction with nothing left to decide: what the encoder and the printer take, from the compiler or from the
 * assembler.
 */
final class X86Code {
    // The parts of an address, from the index of its first.
    static final int BASE = 0;
    static final int INDEX = 1;
    static final int SCALE = 2;
    static final int DISPLACEMENT = 3;

    static final int SEGMENT_SHIFT = 8;
    /** By their numbers in a scale. */
    static final List<String> SEGMENTS = List.of("", "fs", "gs", "es", "cs", "ss", "ds");

    // What a register operand may hold besides the numbers 0 to 15.
    static final int ABSENT = -1;
    static final int RIP = 0x10;
    /** Added to the numbers 4 to 7, gives AH, CH, DH and BH. */
    static final int HIGH_BYTE = 0x20;

    final Opcode opcode;
    /** For each operand of the opcode, a register's number in the hardware, or a constant. */
    final long[] values;
    /** Stands in for the displacement's value if that is not a constant. */
    @Nullable
    Expression displacement;
    /** Stands in for the immediate's value if that is not a constant. */
    @Nullable
    Expression immediate;

    boolean locked;
    /** Whether the address is made of 32-bit registers. */
    boolean narrowAddress;

    X86Code(Opcode opcode, long... values) {
        this.opcode = opcode;
        this.values = values;
        this.locked = TABLE.has(opcode, X86Opcodes.LOCKED);
    }

    /** An instruction whose registers are allocated and whose frame operands are resolved. */
    static X86Code of(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        List<OperandDescriptor> descriptors = opcode.operands();
        X86Code code = new X86Code(opcode, new long[descriptors.size()]);
        for (int index = 0; index < code.values.length; index++) {
            long operand = instruction.operand(index);
            OperandDescriptor descriptor = descriptors.get(index);
            if (descriptor.registerClass() != null) {
                code.values[index] = number(instruction, operand, descriptor.registerClass());
            } else if (Operand.isImmediate(operand)) {
                code.values[index] = instruction.immediate(index);
            } else if (!Operand.isSymbol(operand)) {
                throw new IllegalStateException(instruction + " needs a constant as operand " + index);
            } else if (TABLE.kind(opcode, index).isCompound()) {
                code.displacement = expression(instruction, index);
            } else {
                code.immediate = expression(instruction, index);
            }
        }
        return code;
    }

    private static int number(Instruction instruction, long operand, RegisterClass registerClass) {
        int register = Operand.register(operand);
        if (Operand.isPhysical(operand) && registerClass.contains(register)) {
            return X86Registers.encoding(register);
        }
        if (Operand.isPhysical(operand) && register == X86Registers.RIP) {
            return RIP;
        }
        if (operand != Operand.NONE) {
            throw new IllegalStateException(instruction + " needs a physical register of the class " + registerClass);
        }
        return ABSENT;
    }

    static Expression expression(Instruction instruction, int index) {
        long operand = instruction.operand(index);
        return Expression.of(instruction.symbol(index), Operand.modifier(operand), Operand.offset(operand));
    }

    /** Whether a constant can be written in an immediate of this kind. */
    static boolean fits(long value, OperandKind kind) {
        return Bits.fitsSigned(value, kind.bits())
                || (kind.codec() != X86Formats.SIGN_EXTENDED && Bits.fitsUnsigned(value, kind.bits()));
    }

    /** The value of an immediate operand, sign-extended from its width. */
    long constant(int index) {
        OperandKind kind = TABLE.kind(opcode, index);
        if (!fits(values[index], kind)) {
            throw new IllegalStateException(values[index] + " does not fit the immediate of " + opcode);
        }
        return Bits.signExtend(values[index], kind.bits());
    }
}
