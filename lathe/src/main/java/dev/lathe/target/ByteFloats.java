package dev.lathe.target;

import dev.lathe.mir.MachineType;

/** The floats that some instructions hold in a byte: a sign, three bits of exponent and four of fraction. */
public final class ByteFloats {
    public static final int NONE = -1;

    private ByteFloats() {}

    /** The byte that stands for a value, or {@link #NONE}. */
    public static int encode(double value) {
        long bits = Double.doubleToRawLongBits(value);
        int code = (int) ((bits >>> 56 & 0x80) | (bits >>> 48 & 0x7F));
        return decode(code) == value ? code : NONE;
    }

    /** The same for the bits of a {@code float} or a {@code double}. */
    public static int encode(MachineType type, long bits) {
        return encode(type == MachineType.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits));
    }

    public static double decode(int code) {
        int exponent = ((code >> 4 & 7) ^ 4) - 3;
        double magnitude = Math.scalb(1 + (code & 15) / 16.0, exponent);
        return (code & 0x80) != 0 ? -magnitude : magnitude;
    }
}
