package dev.lathe.targets.aarch64;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import java.util.List;

/** The arrangements of vector registers, numbered as {@code machine.desc} says. */
final class Aarch64Shapes {
    static final int EIGHT_BYTES = 0;
    static final int SIXTEEN_BYTES = 1;
    static final int TWO_DOUBLES = 7;
    static final int COUNT = 8;

    private static final List<String> NAMES = List.of("8b", "16b", "4h", "8h", "2s", "4s", "1d", "2d", "1q");

    private Aarch64Shapes() {}

    static int of(MachineType type) {
        return of(type.scalarBits() / Byte.SIZE, type.bytes());
    }

    static int of(int laneBytes, int totalBytes) {
        return Integer.numberOfTrailingZeros(laneBytes) << 1 | (totalBytes > Long.BYTES ? 1 : 0);
    }

    /** The 128-bit shape with a type's lanes, as the rows take that name one lane. */
    static int full(MachineType type) {
        return of(type) | 1;
    }

    /** The shape of bytes that is as long as a type. */
    static int inBytes(MachineType type) {
        return of(1, type.bytes());
    }

    /** The logarithm of a lane's bytes. */
    static int size(int shape) {
        return shape >> 1;
    }

    static int laneBits(int shape) {
        return Byte.SIZE << size(shape);
    }

    static int bytes(int shape) {
        return Long.BYTES << (shape & 1);
    }

    static String name(int shape) {
        return NAMES.get(shape);
    }

    /** A bit for each shape that a row takes, or 0 if it has no such operand. */
    static int allowedBy(Opcode row) {
        int last = row.operands().size() - 1;
        return last < 0 ? 0 : Math.max(Aarch64Opcodes.TABLE.kind(row, last).codec() - Aarch64Formats.SHAPES, 0);
    }
}
