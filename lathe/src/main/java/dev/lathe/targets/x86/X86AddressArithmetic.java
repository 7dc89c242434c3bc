package dev.lathe.targets.x86;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.support.Bits;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognizes the two-address instructions that compute what an address can, so that {@code lea} can stand for them. */
final class X86AddressArithmetic {
    private static final int LARGEST_SCALE_SHIFT = 3;

    private static final Set<Opcode> REGISTER_ADDS =
            Set.of(X86Opcodes.ADD64rr, X86Opcodes.ADD32rr, X86Opcodes.ADD16rr, X86Opcodes.ADD8rr);
    private static final Set<Opcode> CONSTANT_ADDS =
            Set.of(X86Opcodes.ADD64ri, X86Opcodes.ADD32ri, X86Opcodes.ADD16ri, X86Opcodes.ADD8ri);

    private X86AddressArithmetic() {}

    /** The four parts of the address that equals the instruction's result, or null. */
    static long @Nullable [] addressOf(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (REGISTER_ADDS.contains(opcode)) {
            return address(instruction.operand(1), instruction.operand(2), 1, 0);
        }
        if (opcode == X86Opcodes.INC64r || opcode == X86Opcodes.INC32r) {
            return plus(instruction, 1);
        }
        if (opcode == X86Opcodes.DEC64r || opcode == X86Opcodes.DEC32r) {
            return plus(instruction, -1);
        }
        if (instruction.operandCount() < 3 || !Operand.isImmediate(instruction.operand(2))) {
            return null;
        }
        long constant = instruction.immediate(2);
        if (CONSTANT_ADDS.contains(opcode)) {
            return plus(instruction, Bits.signExtend(constant, Integer.SIZE));
        }
        if (opcode == X86Opcodes.SUB64ri || opcode == X86Opcodes.SUB32ri) {
            return plus(instruction, -Bits.signExtend(constant, Integer.SIZE));
        }
        return opcode == X86Opcodes.SHL64ri || opcode == X86Opcodes.SHL32ri
                ? shifted(instruction.operand(1), constant)
                : null;
    }

    private static long @Nullable [] plus(Instruction instruction, long constant) {
        return constant == (int) constant ? address(instruction.operand(1), Operand.NONE, 1, constant) : null;
    }

    private static long @Nullable [] shifted(long register, long count) {
        if (count == 1) {
            return address(register, register, 1, 0);
        }
        return count > 1 && count <= LARGEST_SCALE_SHIFT ? address(Operand.NONE, register, 1 << count, 0) : null;
    }

    private static long[] address(long base, long index, int scale, long displacement) {
        return new long[] {
            Operand.plain(base), Operand.plain(index), Operand.immediate(scale), Operand.immediate(displacement)
        };
    }
}
