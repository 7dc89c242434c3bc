package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Formats.*;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.support.Bits;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.OperandKind;

/** Finds the field that encodes an immediate. The compiler and the assembler both ask here whether a value fits. */
final class Aarch64Immediates {
    static final long UNFIT = -1;

    private static final int HALFWORD_MASK = 0xFFFF;

    private Aarch64Immediates() {}

    /** Whether a value fits the last operand of a row that has no shape. */
    static boolean fitsLast(Opcode row, long value) {
        return field(Aarch64Opcodes.TABLE.kind(row, row.operands().size() - 1), value, 0) != UNFIT;
    }

    /** The operand for a bit field. */
    static long bitField(long position, long width) {
        return position << Byte.SIZE | width;
    }

    static long field(OperandKind kind, long value, int shape) {
        int bits = kind.bits();
        return switch (kind.codec()) {
            case UNSIGNED, OFFSET, SIGNED, SIGNED_OFFSET -> scaled(kind, value);
            case HIGH -> (value & ~0xFFF000L) == 0 ? value >> 12 : UNFIT;
            case LOGICAL -> logical(value, bits);
            case HALFWORD -> below(value, (long) (bits / Short.SIZE) << Short.SIZE);
            case MOVED -> moved(Bits.zeroExtend(value, bits));
            case MOVED_NOT -> moved(Bits.zeroExtend(~value, bits));
            case SHIFT, ROTATION -> (value & 63) < bits ? below(value, kind.codec() == SHIFT ? 3 << 6 : 4 << 6) : UNFIT;
            case EXTENSION ->
                (value & 7) > 4 || (bits == Long.SIZE && (value >> 3 & 3) == 3) ? UNFIT : below(value, 64);
            case INDEX -> below(value, 4) == UNFIT ? UNFIT : value;
            case LEFT -> below(value, bits) == UNFIT ? UNFIT : (-value & (bits - 1)) << 6 | (bits - 1 - value);
            case EXTRACTED, INSERTED -> bitFieldOf(kind, value >> Byte.SIZE, value & 0xFF);
            case CONDITION -> FlagCondition.isTest(value) ? value : UNFIT;
            case INVERTED -> FlagCondition.isTest(value) ? FlagCondition.inverse((int) value) : UNFIT;
            case FLOAT, BYTE_MASK -> below(value, 1 << Byte.SIZE);
            case BARRIER -> below(value, 16);
            case PREFETCH -> below(value, 32);
            case SYSTEM -> value >> 15 == 1 ? value : UNFIT;
            case LABEL, PAGE -> UNFIT;
            default -> ofVector(kind, value, shape);
        };
    }

    private static long ofVector(OperandKind kind, long value, int shape) {
        int size = Aarch64Shapes.size(shape);
        int laneBits = Aarch64Shapes.laneBits(shape);
        boolean isLane = below(value, 16 >> size) != UNFIT;
        return switch (kind.codec()) {
            case LANE_BYTE -> laneByte(value, laneBits);
            case LANE_LEFT -> below(value, laneBits) == UNFIT ? UNFIT : laneBits + value;
            case LANE_RIGHT -> below(value - 1, laneBits) == UNFIT ? UNFIT : 2L * laneBits - value;
            case LANE -> isLane ? (value << 1 | 1) << size : UNFIT;
            case SOURCE_LANE -> isLane ? value << size : UNFIT;
            case FACTOR_LANE -> isLane ? value << (size - 2) : UNFIT;
            case MEMORY_LANE -> isLane ? Math.min(size, 2) << 4 | value << size | (size == 3 ? 1 : 0) : UNFIT;
            case FIRST_BYTE -> below(value, Aarch64Shapes.bytes(shape));
            case LIST_STEP -> value == (long) listLength(kind) * Aarch64Shapes.bytes(shape) ? 0 : UNFIT;
            default ->
                below(value, Aarch64Shapes.COUNT) != UNFIT && ((kind.codec() - SHAPES) >> value & 1) != 0
                        ? value
                        : UNFIT;
        };
    }

    /** How many registers a list has. */
    static int listLength(OperandKind kind) {
        return kind.bits() / MachineType.I128.bits();
    }

    private static long below(long value, long limit) {
        return value >= 0 && value < limit ? value : UNFIT;
    }

    private static long scaled(OperandKind kind, long value) {
        long units = value >> Integer.numberOfTrailingZeros(kind.alignment());
        boolean isSigned = kind.codec() == SIGNED || kind.codec() == SIGNED_OFFSET;
        boolean fits = isSigned ? Bits.fitsSigned(units, kind.bits()) : Bits.fitsUnsigned(units, kind.bits());
        return fits && units * kind.alignment() == value ? Bits.zeroExtend(units, kind.bits()) : UNFIT;
    }

    /** The value must be a run of ones, rotated within an element of 2 to 64 bits, which is then repeated. */
    static long logical(long value, int bits) {
        long pattern = bits == Long.SIZE ? value : value << Integer.SIZE | Bits.zeroExtend(value, Integer.SIZE);
        if (pattern == 0 || pattern == -1) {
            return UNFIT;
        }
        int runStart = Long.numberOfTrailingZeros(pattern & ~Long.rotateLeft(pattern, 1));
        long normalized = Long.rotateRight(pattern, runStart);
        int ones = Long.numberOfTrailingZeros(~normalized);
        int element = ones + Long.numberOfLeadingZeros(normalized);
        if (!Bits.isPowerOfTwo(element) || Long.rotateRight(pattern, element) != pattern) {
            return UNFIT;
        }
        int rotation = -runStart & (element - 1);
        int sizeAndOnes = (-2 * element | (ones - 1)) & 63;
        return (element == Long.SIZE ? 1 << 12 : 0) | rotation << 6 | sizeAndOnes;
    }

    private static long moved(long value) {
        int halfword = value == 0 ? 0 : Long.numberOfTrailingZeros(value) / Short.SIZE;
        long rest = value >>> (halfword * Short.SIZE);
        return (rest & ~HALFWORD_MASK) == 0 ? (long) halfword << Short.SIZE | rest : UNFIT;
    }

    private static long bitFieldOf(OperandKind kind, long position, long width) {
        if (position < 0 || width < 1 || position + width > kind.bits()) {
            return UNFIT;
        }
        return kind.codec() == EXTRACTED
                ? position << 6 | (position + width - 1)
                : (-position & (kind.bits() - 1)) << 6 | (width - 1);
    }

    private static long laneByte(long value, int laneBits) {
        int place = value == 0 ? 0 : Long.numberOfTrailingZeros(value) / Byte.SIZE;
        long rest = value >>> (place * Byte.SIZE);
        return Bits.fitsUnsigned(value, laneBits) && Bits.fitsUnsigned(rest, Byte.SIZE)
                ? (long) place << Byte.SIZE | rest
                : UNFIT;
    }

    /** The 64 bits that a mask of bytes stands for. */
    static long bytesOf(long mask) {
        long value = 0;
        for (int index = 0; index < Long.BYTES; index++) {
            value |= (-(mask >> index & 1) & 0xFF) << (index * Byte.SIZE);
        }
        return value;
    }

    static long byteMask(long value) {
        long mask = 0;
        for (int index = 0; index < Long.BYTES; index++) {
            mask |= (value >> (index * Byte.SIZE) & 1) << index;
        }
        return bytesOf(mask) == value ? mask : UNFIT;
    }
}
