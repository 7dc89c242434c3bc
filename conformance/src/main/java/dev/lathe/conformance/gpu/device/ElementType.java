package dev.lathe.conformance.gpu.device;

import java.util.Locale;
import java.util.function.DoubleBinaryOperator;

/** A type of number. Its values travel as the low bits of a {@code long}. */
public enum ElementType {
    U8(8),
    I8(8),
    U16(16),
    I16(16),
    U32(32),
    I32(32),
    U64(64),
    I64(64),
    F16(16),
    BF16(16),
    F32(32),
    F64(64);

    /** What {@link #outcome} gives if either float is a NaN. */
    public static final int UNORDERED = 8;

    private final int bits;

    ElementType(int bits) {
        this.bits = bits;
    }

    /** The type with a name like {@code f32}. PTX's {@code s32} is signed, and {@code b32} counts as unsigned. */
    public static ElementType named(String name) {
        return name.equals("bf16")
                ? BF16
                : valueOf(name.replace('s', 'i').replace('b', 'u').toUpperCase(Locale.ROOT));
    }

    public int bits() {
        return bits;
    }

    public int bytes() {
        return bits / 8;
    }

    public boolean isFloat() {
        return this == F16 || this == BF16 || this == F32 || this == F64;
    }

    public boolean isSigned() {
        return this == I8 || this == I16 || this == I32 || this == I64;
    }

    public long signBit() {
        return 1L << (bits - 1);
    }

    /** Clears the bits above the type's. */
    public long truncate(long value) {
        return value & (-1L >>> (64 - bits));
    }

    /** Fills the bits above the type's with its sign if it is a signed integer, or else with zeros. */
    public long extend(long value) {
        return isSigned() ? value << (64 - bits) >> (64 - bits) : truncate(value);
    }

    /** Orders two integers. */
    public int compare(long left, long right) {
        return isSigned()
                ? Long.compare(extend(left), extend(right))
                : Long.compareUnsigned(truncate(left), truncate(right));
    }

    /** Compares two numbers: 1 for less, 2 for equal, 4 for greater, or else {@link #UNORDERED}. */
    public int outcome(long left, long right) {
        double a = isFloat() ? toDouble(left) : compare(left, right);
        double b = isFloat() ? toDouble(right) : 0;
        return a < b ? 1 : a == b ? 2 : a > b ? 4 : UNORDERED;
    }

    /** The lesser number. A NaN counts as missing. */
    public long min(long left, long right) {
        return isFloat() ? pick(left, right, Math::min) : compare(left, right) <= 0 ? left : right;
    }

    public long max(long left, long right) {
        return isFloat() ? pick(left, right, Math::max) : compare(left, right) >= 0 ? left : right;
    }

    private long pick(long left, long right, DoubleBinaryOperator choice) {
        double a = toDouble(left);
        double b = toDouble(right);
        return fromDouble(Double.isNaN(a) ? b : Double.isNaN(b) ? a : choice.applyAsDouble(a, b));
    }

    /** The upper half of the double-width product of two integers. */
    public long multiplyHigh(long left, long right) {
        if (bits < 64) {
            return (extend(left) * extend(right)) >> bits;
        }
        return isSigned() ? Math.multiplyHigh(left, right) : Math.unsignedMultiplyHigh(left, right);
    }

    /** Shifts an integer by any distance. */
    public long shiftRight(long value, long distance) {
        if (isSigned()) {
            return extend(value) >> Math.min(distance, 63);
        }
        return distance >= 64 ? 0 : truncate(value) >>> distance;
    }

    /** Some bits of an integer, extended as the type is. */
    public long extractField(long value, int position, int length) {
        if (length == 0) {
            return 0;
        }
        int unused = 64 - Math.min(length, 64);
        long top = shiftRight(value, position) << unused;
        return isSigned() ? top >> unused : top >>> unused;
    }

    /** What an atomic stores, given the old value and its operand; {@code cas} has the expected and the new value. */
    public TernaryFunction atomicUpdate(String operation) {
        return switch (operation) {
            case "add" -> isFloat() ? onReals(Double::sum) : (old, b, _) -> old + b;
            case "sub" -> (old, b, _) -> old - b;
            case "and" -> (old, b, _) -> old & b;
            case "or" -> (old, b, _) -> old | b;
            case "xor" -> (old, b, _) -> old ^ b;
            case "min" -> (old, b, _) -> min(old, b);
            case "max" -> (old, b, _) -> max(old, b);
            case "inc" -> (old, b, _) -> compare(old, b) >= 0 ? 0 : old + 1;
            case "dec" -> (old, b, _) -> old == 0 || compare(old, b) > 0 ? b : old - 1;
            case "exch" -> (_, b, _) -> b;
            case "cas" -> (old, b, c) -> old == truncate(b) ? c : old;
            default -> throw new DeviceFault("unknown instruction: the atomic operation " + operation);
        };
    }

    /** An operation on the values of two floats, rounded to this type. */
    public TernaryFunction onReals(DoubleBinaryOperator operator) {
        return (a, b, _) -> fromDouble(operator.applyAsDouble(toDouble(a), toDouble(b)));
    }

    /** The value of a float. */
    public double toDouble(long value) {
        return switch (this) {
            case F16 -> Float.float16ToFloat((short) value);
            case BF16 -> Float.intBitsToFloat((int) value << 16);
            case F32 -> Float.intBitsToFloat((int) value);
            default -> Double.longBitsToDouble(value);
        };
    }

    /** The nearest float; or for an integer type the value cut towards zero, kept in range, and 0 for a NaN. */
    public long fromDouble(double value) {
        return switch (this) {
            case F16 -> truncate(Float.floatToFloat16(roundedToOdd(value)));
            case BF16 -> {
                int single = Float.floatToRawIntBits(roundedToOdd(value));
                yield Double.isNaN(value) ? 0x7fff : (single + 0x7fff + ((single >> 16) & 1)) >>> 16;
            }
            case F32 -> truncate(Float.floatToRawIntBits((float) value));
            case F64 -> Double.doubleToRawLongBits(value);
            case U64 -> value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : Math.max(0, (long) value);
            default -> saturate((long) value);
        };
    }

    /** The value of this integer type that is nearest to a signed number. */
    public long saturate(long value) {
        return isSigned()
                ? Math.clamp(value, -signBit(), signBit() - 1)
                : Math.clamp(value, 0, bits == 64 ? Long.MAX_VALUE : truncate(-1));
    }

    /** Keeps in its last bit whether anything was lost, so that rounding the result again is like rounding once. */
    private static float roundedToOdd(double value) {
        float near = (float) value;
        if (near == value || !Float.isFinite(near)) {
            return near;
        }
        int towardsZero = Float.floatToRawIntBits(near) - (Math.abs(near) > Math.abs(value) ? 1 : 0);
        return Float.intBitsToFloat(towardsZero | 1);
    }

    /** The float of this type that is nearest to an integer. */
    public long fromInteger(ElementType source, long integer) {
        long value = source.extend(integer);
        boolean isHuge = source == U64 && value < 0;
        long fitting = isHuge ? (value >>> 1) | (value & 1) : value;
        double rounded = this == F32 ? (double) (float) fitting : (double) fitting;
        return fromDouble(isHuge ? 2 * rounded : rounded);
    }

    /** {@code a * b + c} on floats, rounded once. */
    public long fusedMultiplyAdd(long a, long b, long c) {
        return this == F32
                ? fromDouble(Math.fma((float) toDouble(a), (float) toDouble(b), (float) toDouble(c)))
                : fromDouble(Math.fma(toDouble(a), toDouble(b), toDouble(c)));
    }

    public boolean isSubnormal(long value) {
        double size = Math.abs(toDouble(value));
        return size > 0 && size < (this == F16 ? 0x1p-14 : this == F64 ? Double.MIN_NORMAL : 0x1p-126);
    }

    /** Makes a subnormal float a zero of the same sign. */
    public long flush(long value) {
        return isSubnormal(value) ? value & signBit() : value;
    }

    /** Brings a float into the range from 0 to 1; a NaN becomes 0. */
    public long clampToUnit(long value) {
        double real = toDouble(value);
        return fromDouble(real > 0 ? Math.min(real, 1) : 0);
    }
}
