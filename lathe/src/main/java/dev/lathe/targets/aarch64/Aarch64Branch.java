package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.object.Expression;
import dev.lathe.object.LocalBranch;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import dev.lathe.target.FlagCondition;

/** A branch to a label of the same function. {@link Aarch64FarBranches} has seen to it that it reaches. */
final class Aarch64Branch implements LocalBranch {
    static final Aarch64Branch JUMP = new Aarch64Branch(B);

    private static final int JUMP_BITS = 26;
    private static final int CONDITIONAL_SHIFT = 5;

    private final Opcode row;
    private final long[] operands;

    private Aarch64Branch(Opcode row, long... operands) {
        this.row = row;
        this.operands = operands;
    }

    static boolean isConditional(Instruction terminator) {
        Opcode opcode = terminator.opcode();
        return opcode == BRANCH || opcode == BRANCH_BIT || opcode == BRANCH_ZERO_W || opcode == BRANCH_ZERO_X;
    }

    static Aarch64Branch of(Instruction branch, boolean inverted) {
        int stated = (int) branch.immediate(branch.opcode().operands().size() - 1);
        int condition = inverted ? FlagCondition.inverse(stated) : stated;
        boolean ifZero = condition == Aarch64Formats.EQ;
        if (branch.opcode() == BRANCH) {
            return when(condition);
        } else if (branch.opcode() == BRANCH_ZERO_W) {
            return new Aarch64Branch(ifZero ? CBZW : CBNZW, branch.register(0));
        } else if (branch.opcode() == BRANCH_ZERO_X) {
            return new Aarch64Branch(ifZero ? CBZX : CBNZX, branch.register(0));
        }
        long bit = branch.immediate(1);
        Opcode ofWord = ifZero ? TBZW : TBNZW;
        return new Aarch64Branch(bit < Integer.SIZE ? ofWord : ifZero ? TBZX : TBNZX, branch.register(0), bit);
    }

    static Aarch64Branch when(int condition) {
        return new Aarch64Branch(TABLE.opcode(B_EQ.id() + condition));
    }

    static Aarch64Branch unlessZero(int word) {
        return new Aarch64Branch(CBNZW, word);
    }

    /** The bits of the distance, which counts instructions. */
    private int distanceBits() {
        return TABLE.kind(row, operands.length).bits();
    }

    boolean reaches(long distance) {
        return Bits.fitsSigned(distance / Aarch64Code.BYTES, distanceBits());
    }

    void to(Symbol target, Output output) {
        if (output instanceof ObjectOutput object) {
            object.branch(this, target);
        } else {
            Aarch64Code.write(output, Expression.of(target), row, operands);
        }
    }

    @Override
    public int sizeFor(long distance) {
        return Aarch64Code.BYTES;
    }

    @Override
    public void write(ByteList code, int size, long distance) {
        if (!reaches(distance) || distance % Aarch64Code.BYTES != 0) {
            throw new UnsupportedInputException(
                    null, "a branch cannot reach a label that is " + distance + " bytes away");
        }
        long field = Bits.zeroExtend(distance / Aarch64Code.BYTES, distanceBits());
        code.add(
                Aarch64Code.encode(row, operands) | field << (distanceBits() == JUMP_BITS ? 0 : CONDITIONAL_SHIFT),
                size);
    }
}
