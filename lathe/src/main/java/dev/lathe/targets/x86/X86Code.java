package dev.lathe.targets.x86;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.object.Expression;
import dev.lathe.support.Bits;
import dev.lathe.target.CpuEmitter;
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
    final X86Row row;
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
        this(opcode, X86Row.of(opcode), values);
    }

    private X86Code(Opcode opcode, X86Row row, long[] values) {
        this.opcode = opcode;
        this.row = row;
        this.values = values;
        this.locked = row.locked();
    }

    /** An instruction whose registers are allocated and whose frame operands are resolved. */
    static X86Code of(Instruction instruction) {
        X86Row row = X86Row.of(instruction.opcode());
        long[] values = new long[row.operandCount()];
        X86Code code = new X86Code(instruction.opcode(), row, values);
        for (int index = 0; index < values.length; index++) {
            long operand = instruction.operand(index);
            boolean isVector = (row.vector() >> index & 1) != 0;
            if (isVector || (row.general() >> index & 1) != 0) {
                values[index] = operand == Operand.NONE ? ABSENT : number(instruction, operand, isVector);
            } else if (Operand.isImmediate(operand)) {
                values[index] = instruction.immediate(index);
            } else if (!Operand.isSymbol(operand)) {
                throw misfit(instruction);
            } else if (row.address() >= 0 && index == row.address() + DISPLACEMENT) {
                code.displacement = CpuEmitter.expression(instruction, index);
            } else {
                code.immediate = CpuEmitter.expression(instruction, index);
            }
        }
        return code;
    }

    /** Each register file is declared in the hardware's order. */
    private static int number(Instruction instruction, long operand, boolean isVector) {
        int register = Operand.register(operand);
        int number = register - (isVector ? X86Registers.XMM0 : X86Registers.RAX);
        if (!Operand.isPhysical(operand) || (number >>> 4 != 0 && register != X86Registers.RIP)) {
            throw misfit(instruction);
        }
        return register == X86Registers.RIP ? RIP : number;
    }

    private static IllegalStateException misfit(Instruction instruction) {
        return new IllegalStateException("the operands of " + instruction + " do not fit its row");
    }

    /** Whether a constant can be written in an immediate of this kind. */
    static boolean fits(long value, OperandKind kind) {
        return Bits.fitsSigned(value, kind.bits())
                || (kind.codec() != X86Formats.SIGN_EXTENDED && Bits.fitsUnsigned(value, kind.bits()));
    }

    /** The value of an immediate operand, sign-extended from its width. */
    long constant(int index, OperandKind kind) {
        if (!fits(values[index], kind)) {
            throw new IllegalStateException(values[index] + " does not fit the immediate of " + opcode);
        }
        return Bits.signExtend(values[index], kind.bits());
    }
}
