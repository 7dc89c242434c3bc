package dev.lathe.targets.riscv;

import dev.lathe.mir.Opcode;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Finds the instructions that build a constant in one register. */
final class RiscvConstants {
    static final int IMMEDIATE_BITS = 12;
    private static final int UPPER_BITS = 20;

    /** An instruction that reads what the one before has made; the first reads the zero register, if any. */
    record Step(Opcode opcode, long immediate) {}

    private RiscvConstants() {}

    static boolean fitsImmediate(long value) {
        return Bits.fitsSigned(value, IMMEDIATE_BITS);
    }

    /** The part of a value that a signed 12-bit immediate adds. */
    static long low(long value) {
        return Bits.signExtend(value, IMMEDIATE_BITS);
    }

    /** The immediate of the {@code lui} or {@code auipc} that gives the rest. */
    static long high(long value) {
        return Bits.zeroExtend((value - low(value)) >> IMMEDIATE_BITS, UPPER_BITS);
    }

    /** Hands each instruction that builds the value in a register, with its operands, to {@code writer}. */
    static void write(int register, long value, BiConsumer<Opcode, long[]> writer) {
        int source = RiscvRegisters.ZERO;
        for (Step step : steps(value)) {
            boolean hasSource = step.opcode() != RiscvOpcodes.LUI;
            writer.accept(
                    step.opcode(),
                    hasSource
                            ? new long[] {register, source, step.immediate()}
                            : new long[] {register, step.immediate()});
            source = register;
        }
    }

    static List<Step> steps(long value) {
        List<Step> best = fromTheTop(value);
        if (best.size() > 2 && value > 0) {
            // A mask is a small negative number shifted right.
            int zeros = Long.numberOfLeadingZeros(value);
            List<Step> shifted = fromTheTop(value << zeros | Bits.mask(zeros));
            shifted.add(new Step(RiscvOpcodes.SRLI, zeros));
            return shifted.size() < best.size() ? shifted : best;
        }
        return best;
    }

    private static List<Step> fromTheTop(long value) {
        long low = low(value);
        List<Step> steps;
        if (fitsImmediate(value)) {
            steps = new ArrayList<>(1);
            steps.add(new Step(RiscvOpcodes.ADDI, value));
            return steps;
        }
        boolean isWord = Bits.fitsSigned(value, Integer.SIZE);
        if (isWord) {
            steps = new ArrayList<>(2);
            steps.add(new Step(RiscvOpcodes.LUI, high(value)));
        } else {
            int zeros = Long.numberOfTrailingZeros(value - low);
            long rest = (value - low) >> zeros;
            if (zeros > IMMEDIATE_BITS && !fitsImmediate(rest) && Bits.fitsSigned(rest, UPPER_BITS)) {
                rest <<= IMMEDIATE_BITS;
                zeros -= IMMEDIATE_BITS;
            }
            steps = fromTheTop(rest);
            steps.add(new Step(RiscvOpcodes.SLLI, zeros));
        }
        if (low != 0) {
            steps.add(new Step(isWord ? RiscvOpcodes.ADDIW : RiscvOpcodes.ADDI, low));
        }
        return steps;
    }
}
