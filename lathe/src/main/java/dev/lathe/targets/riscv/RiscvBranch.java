package dev.lathe.targets.riscv;

import static dev.lathe.targets.riscv.RiscvCompression.bits;

import dev.lathe.object.Expression;
import dev.lathe.object.LocalBranch;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.List;
import java.util.Objects;

/**
 * A jump, or a branch on two registers, in the size that its distance needs. A branch that does not reach skips a jump
 * instead, and a jump of more than a megabyte goes through the scratch register.
 */
record RiscvBranch(int condition, int left, int right, boolean compresses) implements LocalBranch {
    /** A funct3 that no branch has. */
    static final int ALWAYS = 2;

    static final RiscvBranch JUMP = new RiscvBranch(ALWAYS, RiscvRegisters.ZERO, RiscvRegisters.ZERO);

    static final List<String> MNEMONICS = List.of("beq", "bne", "j", "", "blt", "bge", "bltu", "bgeu");
    private static final int WORD = Integer.BYTES;

    RiscvBranch(int condition, int left, int right) {
        this(condition, left, right, true);
    }

    static int inverse(int condition) {
        return condition ^ 1;
    }

    /** The linker finds a target that is no label, which must be within the reach of a jump. */
    void to(Expression target, ObjectOutput output) {
        Symbol symbol = Objects.requireNonNull(target.symbol());
        if (target.addend() == 0 && symbol.name().startsWith(Symbol.PRIVATE_PREFIX)) {
            output.branch(this, symbol);
            return;
        }
        if (condition != ALWAYS) {
            output.code().add(branch(inverse(condition), 2 * WORD), WORD);
        }
        RiscvReferences.jump(RiscvRegisters.ZERO, target, output);
    }

    void to(Symbol target, Output output) {
        if (output instanceof ObjectOutput object) {
            object.branch(this, target);
            return;
        }
        TextOutput text = (TextOutput) output;
        text.text().append('\t').append(MNEMONICS.get(condition)).append(' ');
        if (condition != ALWAYS) {
            text.text()
                    .append(RiscvCode.nameOf(left))
                    .append(", ")
                    .append(RiscvCode.nameOf(right))
                    .append(", ");
        }
        text.print(target);
        text.text().append('\n');
    }

    @Override
    public int sizeFor(long distance) {
        if (condition == ALWAYS) {
            return compresses && Bits.fitsSigned(distance, 12) ? Short.BYTES : longJumpSize(distance);
        }
        boolean testsZero = compresses && condition <= RiscvFormats.NOT_EQUAL && right == RiscvRegisters.ZERO;
        if (testsZero && RiscvCompression.isPopular(RiscvRegisters.encoding(left)) && Bits.fitsSigned(distance, 9)) {
            return Short.BYTES;
        }
        return Bits.fitsSigned(distance, 13) ? WORD : WORD + longJumpSize(distance - WORD);
    }

    private static int longJumpSize(long distance) {
        return Bits.fitsSigned(distance, 21) ? WORD : 2 * WORD;
    }

    @Override
    public void write(ByteList code, int size, long distance) {
        if (condition == ALWAYS) {
            writeJump(code, size, distance);
        } else if (size == Short.BYTES) {
            code.add(compressedBranch(distance), size);
        } else if (size == WORD) {
            code.add(branch(condition, distance), WORD);
        } else {
            code.add(branch(inverse(condition), size), WORD);
            writeJump(code, size - WORD, distance - WORD);
        }
    }

    private int branch(int funct3, long distance) {
        return bits(distance, 12, 12, 31)
                | bits(distance, 10, 5, 25)
                | RiscvRegisters.encoding(right) << 20
                | RiscvRegisters.encoding(left) << 15
                | funct3 << 12
                | bits(distance, 4, 1, 8)
                | bits(distance, 11, 11, 7)
                | 0x63;
    }

    private int compressedBranch(long distance) {
        return 0xC001
                | condition << 13
                | bits(distance, 8, 8, 12)
                | bits(distance, 4, 3, 10)
                | (RiscvRegisters.encoding(left) & 7) << 7
                | bits(distance, 7, 6, 5)
                | bits(distance, 2, 1, 3)
                | bits(distance, 5, 5, 2);
    }

    private static void writeJump(ByteList code, int size, long distance) {
        if (size == Short.BYTES) {
            int high = bits(distance, 11, 11, 12) | bits(distance, 4, 4, 11) | bits(distance, 9, 8, 9);
            int middle = bits(distance, 10, 10, 8) | bits(distance, 6, 6, 7) | bits(distance, 7, 7, 6);
            code.add(0xA001 | high | middle | bits(distance, 3, 1, 3) | bits(distance, 5, 5, 2), size);
        } else if (size == WORD) {
            int high = bits(distance, 20, 20, 31) | bits(distance, 10, 1, 21);
            code.add(high | bits(distance, 11, 11, 20) | bits(distance, 19, 12, 12) | 0x6F, size);
        } else {
            int scratch = RiscvFrameLowering.SCRATCH;
            code.add(RiscvCode.encode(RiscvOpcodes.AUIPC, scratch, RiscvConstants.high(distance)), WORD);
            code.add(RiscvCode.encode(RiscvOpcodes.JR, scratch) | bits(distance, 11, 0, 20), WORD);
        }
    }
}
