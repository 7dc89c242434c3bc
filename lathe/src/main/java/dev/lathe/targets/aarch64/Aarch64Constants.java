package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Opcode;
import dev.lathe.object.Output;
import dev.lathe.support.Bits;

/** Finds the instructions that build a constant in a general register. */
final class Aarch64Constants {
    private static final long HALFWORD = 0xFFFF;

    /** A first instruction, and the value that it gives; {@code movk} then replaces each halfword that differs. */
    private record Start(Opcode row, long value) {}

    private Aarch64Constants() {}

    /** A value whose upper half is zero is built by 32-bit instructions, which clear that half. */
    private static boolean isWord(long value) {
        return Bits.fitsUnsigned(value, Integer.SIZE);
    }

    static int instructionCount(long value) {
        return 1 + differingHalfwords(start(value).value(), value);
    }

    static void write(Output output, int register, long value) {
        Start start = start(value);
        Aarch64Code.write(output, start.row(), register, start.value());
        for (int shift = 0; shift < Long.SIZE; shift += Short.SIZE) {
            if (((start.value() ^ value) >>> shift & HALFWORD) != 0) {
                long halfword = (long) (shift / Short.SIZE) << Short.SIZE | (value >>> shift & HALFWORD);
                Aarch64Code.write(output, isWord(value) ? MOVKW : MOVKX, register, register, halfword);
            }
        }
    }

    private static Start start(long value) {
        boolean isWord = isWord(value);
        long ones = isWord ? Bits.mask(Integer.SIZE) : -1;
        Start best = new Start(isWord ? MOVWz : MOVXz, lowestHalfword(value));
        if (best.value() == value) {
            return best;
        }
        best = better(best, new Start(isWord ? MOVWn : MOVXn, ones & ~lowestHalfword(ones & ~value)), value);
        best = withPattern(best, value, value);
        // A pattern may serve for three halfwords, or for two.
        for (int shift = 0; !isWord && shift < Long.SIZE; shift += Short.SIZE) {
            long hole = HALFWORD << shift;
            best = withPattern(best, value & ~hole, value);
            best = withPattern(best, value | hole, value);
            best = withPattern(best, (value & ~hole) | (Long.rotateLeft(value, Integer.SIZE) & hole), value);
            best = withPattern(best, (value >>> shift & HALFWORD) * 0x0001_0001_0001_0001L, value);
        }
        return best;
    }

    private static long lowestHalfword(long value) {
        return value & HALFWORD << (Long.numberOfTrailingZeros(value) & -Short.SIZE);
    }

    /** A pattern that one halfword could give is written as that, since its text would assemble to it. */
    private static Start withPattern(Start best, long pattern, long value) {
        Opcode row = isWord(value) ? MOVWi : MOVXi;
        return Aarch64Immediates.fitsLast(row, pattern) ? better(best, new Start(row, pattern), value) : best;
    }

    private static Start better(Start first, Start second, long value) {
        return differingHalfwords(second.value(), value) < differingHalfwords(first.value(), value) ? second : first;
    }

    private static int differingHalfwords(long first, long second) {
        int count = 0;
        for (long difference = first ^ second; difference != 0; difference >>>= Short.SIZE) {
            count += (difference & HALFWORD) != 0 ? 1 : 0;
        }
        return count;
    }
}
