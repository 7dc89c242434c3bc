package dev.lathe.mir;

import dev.lathe.ir.IrType.FloatType;
import dev.lathe.support.Bits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The type of a virtual register: an integer, a float, a pointer, or a vector of one of them.
 *
 * <p>There is one instance of each type, so {@code ==} compares them.
 */
public final class MachineType {
    private enum Kind {
        INTEGER,
        FLOAT,
        POINTER
    }

    /** Makes instances unique. Its contents depend on nothing but their keys, so it is no state that anyone can see. */
    private static final Map<Long, MachineType> INSTANCES = new ConcurrentHashMap<>();

    public static final MachineType I1 = of(Kind.INTEGER, 1, 0, 0);
    public static final MachineType I8 = of(Kind.INTEGER, 8, 0, 0);
    public static final MachineType I16 = of(Kind.INTEGER, 16, 0, 0);
    public static final MachineType I32 = of(Kind.INTEGER, 32, 0, 0);
    public static final MachineType I64 = of(Kind.INTEGER, 64, 0, 0);
    public static final MachineType I128 = of(Kind.INTEGER, 128, 0, 0);
    public static final MachineType F16 = floating(FloatType.HALF);
    public static final MachineType BF16 = floating(FloatType.BFLOAT);
    public static final MachineType F32 = floating(FloatType.FLOAT);
    public static final MachineType F64 = floating(FloatType.DOUBLE);
    public static final MachineType F80 = floating(FloatType.X86_FP80);
    public static final MachineType F128 = floating(FloatType.FP128);

    /** One more than the largest {@link #index}. */
    public static final int INDEX_LIMIT = 1 + 12 * 8;

    private final Kind kind;
    private final int scalarBits;
    /** A pointer's address space, or a float's format. */
    private final int variant;
    /** Zero for a scalar. */
    private final int lanes;

    private final int bits;
    private final MachineType scalar;
    private final int index;

    private MachineType(Kind kind, int scalarBits, int variant, int lanes) {
        this.kind = kind;
        this.scalarBits = scalarBits;
        this.variant = variant;
        this.lanes = lanes;
        this.bits = scalarBits * lanes();
        this.scalar = lanes == 0 ? this : of(kind, scalarBits, variant, 0);
        this.index = computeIndex();
    }

    private static MachineType of(Kind kind, int scalarBits, int variant, int lanes) {
        long size = kind == Kind.INTEGER ? scalarBits : (long) variant << 12 | scalarBits;
        Long key = size << 28 | (long) lanes << 2 | kind.ordinal();
        MachineType known = INSTANCES.get(key);
        if (known != null) {
            return known;
        }
        MachineType made = new MachineType(kind, scalarBits, variant, lanes);
        return Objects.requireNonNullElse(INSTANCES.putIfAbsent(key, made), made);
    }

    public static MachineType integer(int bits) {
        return switch (bits) {
            case 1 -> I1;
            case 8 -> I8;
            case 16 -> I16;
            case 32 -> I32;
            case 64 -> I64;
            default -> of(Kind.INTEGER, bits, 0, 0);
        };
    }

    public static MachineType floating(FloatType format) {
        return of(Kind.FLOAT, format.bits(), format.ordinal(), 0);
    }

    public static MachineType pointer(int addressSpace, int bits) {
        return of(Kind.POINTER, bits, addressSpace, 0);
    }

    /** The vector of {@code count} lanes of this type's scalar. */
    public MachineType withLanes(int count) {
        return of(kind, scalarBits, variant, count);
    }

    /** A type of this shape, scalar or vector, made of another scalar. */
    public MachineType withScalar(MachineType other) {
        return isVector() ? other.withLanes(lanes) : other;
    }

    /** The integer type of the same shape and size. */
    public MachineType asInteger() {
        return isInteger() ? this : withScalar(integer(scalarBits));
    }

    public MachineType scalar() {
        return scalar;
    }

    public boolean isVector() {
        return lanes != 0;
    }

    /** Whether this is an integer, or a vector of them. {@link #isFloat} and {@link #isPointer} work alike. */
    public boolean isInteger() {
        return kind == Kind.INTEGER;
    }

    public boolean isFloat() {
        return kind == Kind.FLOAT;
    }

    public boolean isPointer() {
        return kind == Kind.POINTER;
    }

    /** One for a scalar. */
    public int lanes() {
        return Math.max(lanes, 1);
    }

    public int scalarBits() {
        return scalarBits;
    }

    public int bits() {
        return bits;
    }

    public int bytes() {
        return (bits + Byte.SIZE - 1) / Byte.SIZE;
    }

    public int addressSpace() {
        return variant;
    }

    public FloatType floatFormat() {
        return FloatType.values()[variant];
    }

    /**
     * A small number for tables and switches. It is distinct for every type that a machine could have: {@code i1},
     * {@code i8} to {@code i128} and the floats, alone or in 1, 2, 4 ... 64 lanes. It is 0 for all others.
     */
    public int index() {
        return index;
    }

    private int computeIndex() {
        if (kind == Kind.POINTER || lanes > 64 || Integer.bitCount(lanes) > 1) {
            return 0;
        }
        int row = kind == Kind.FLOAT
                ? 6 + variant
                : List.of(1, 8, 16, 32, 64, 128).indexOf(scalarBits);
        return row < 0 ? 0 : 1 + row * 8 + (lanes == 0 ? 0 : 1 + Bits.ceilingLog2(lanes));
    }

    /** As MIR text and descriptions spell it: {@code i32}, {@code f64}, {@code bf16}, {@code p0}, {@code v4i32}. */
    @Override
    public String toString() {
        String name = switch (kind) {
            case INTEGER -> "i" + scalarBits;
            case FLOAT -> (scalar == BF16 ? "bf" : "f") + scalarBits;
            case POINTER -> "p" + variant;
        };
        return isVector() ? "v" + lanes + name : name;
    }
}
