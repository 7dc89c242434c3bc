package dev.lathe.ir;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.support.Bits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes constants in their canonical form, so that text and bitcode give the same module. One instance serves a module
 * and shares its small integers. Its diagnostics have no position.
 */
public final class Constants {
    public static final Constant NULL = new Constant.Zero(PointerType.DEFAULT);

    private static final int SHARED_SLOTS = 1 << 12;

    /** Threads race for these slots, which is harmless: a constant is immutable, and a miss only makes another. */
    private final Constant.@Nullable Scalar[] shared = new Constant.Scalar[SHARED_SLOTS];

    /** An integer from the low bits of {@code value}, sign-extended if the type is wider. */
    public Constant.Scalar integer(IntegerType type, long value) {
        long bits = Bits.signExtend(value, type.bits());
        int slot = ((int) bits * 5 + type.bits() * 101) & (SHARED_SLOTS - 1);
        Constant.Scalar known = shared[slot];
        if (known == null || known.bits() != bits || !IrTypes.areEqual(type, known.type())) {
            known = new Constant.Scalar(type, bits, null);
            shared[slot] = known;
        }
        return known;
    }

    /** An integer or a float from the low bits of {@code value}. */
    public static Constant.Scalar scalar(IrType type, BigInteger value) {
        int width = type instanceof FloatType format ? format.bits() : ((IntegerType) type).bits();
        BigInteger modulus = BigInteger.ONE.shiftLeft(width);
        BigInteger unsigned = value.and(modulus.subtract(BigInteger.ONE));
        BigInteger signed = unsigned.testBit(width - 1) ? unsigned.subtract(modulus) : unsigned;
        return new Constant.Scalar(type, signed.longValue(), signed.bitLength() < Long.SIZE ? null : signed);
    }

    /** A float of at most 64 bits. */
    public static Constant.Scalar floatBits(FloatType format, long bits) {
        return new Constant.Scalar(format, Bits.signExtend(bits, format.bits()), null);
    }

    public static Constant zero(IrType type) {
        if (type instanceof IntegerType || type instanceof FloatType) {
            return new Constant.Scalar(type, 0, null);
        }
        return new Constant.Zero(requireValues(type));
    }

    public static Constant undefined(IrType type, boolean poison) {
        return new Constant.Undefined(requireValues(type), poison);
    }

    private static IrType requireValues(IrType type) {
        if (!type.isSized() && type != MarkerType.TOKEN) {
            throw new InvalidInputException(null, "there are no constants of type '" + type + "'");
        }
        return type;
    }

    public static Constant bytes(IrType type, String bytes) {
        if (!(type instanceof ArrayType array
                && array.element().equals(IntegerType.I8)
                && array.length() == bytes.length())) {
            throw new InvalidInputException(
                    null, "a string of " + bytes.length() + " bytes cannot have type '" + type + "'");
        }
        return new Constant.Bytes(type, bytes);
    }

    public static Constant splat(IrType type, Constant element) {
        if (!(type instanceof VectorType vector && vector.element().equals(element.type()))) {
            throw new InvalidInputException(
                    null, "a splat of '" + element.type() + "' cannot have type '" + type + "'");
        }
        return new Constant.Splat(type, element);
    }

    /** A structure, array or vector. A vector of one repeated number becomes a splat. */
    public static Constant aggregate(IrType type, List<Constant> elements) {
        if (!(type.isAggregate() || type instanceof VectorType) || IrTypes.memberCount(type) != elements.size()) {
            throw new InvalidInputException(
                    null, "a constant of " + elements.size() + " elements cannot have type '" + type + "'");
        }
        boolean repeats = type instanceof VectorType;
        for (int index = 0; index < elements.size(); index++) {
            Constant element = elements.get(index);
            IrType expected = IrTypes.member(type, index);
            if (!IrTypes.areEqual(element.type(), expected)) {
                throw new InvalidInputException(
                        null, "element " + index + " has type '" + element.type() + "', not '" + expected + "'");
            }
            repeats = repeats && element instanceof Constant.Scalar && IrValues.areSame(element, elements.get(0));
        }
        return repeats
                ? new Constant.Splat(type, elements.get(0))
                : new Constant.Aggregate(type, List.copyOf(elements));
    }

    /** A member of a structure or an array, or a lane of a vector that is no expression. */
    public static Constant member(Constant whole, int index) {
        IrType type = IrTypes.member(whole.type(), index);
        if (whole instanceof Constant.Aggregate aggregate) {
            return aggregate.elements().get(index);
        } else if (whole instanceof Constant.Splat splat) {
            return splat.element();
        } else if (whole instanceof Constant.Bytes bytes) {
            return new Constant.Scalar(type, (byte) bytes.bytes().charAt(index), null);
        }
        return whole instanceof Constant.Undefined undefined ? undefined(type, undefined.poison()) : zero(type);
    }

    /** The lanes that the third operand of {@code shufflevector} picks. */
    public static Detail.Indices shuffleMask(Value mask) {
        if (!(mask.type() instanceof VectorType vector && vector.element().equals(IntegerType.I32))) {
            throw new InvalidInputException(null, "the mask of a shuffle must be a vector of i32");
        }
        List<Integer> lanes = new ArrayList<>(vector.lanes());
        for (int index = 0; index < vector.lanes(); index++) {
            lanes.add(maskLane(
                    mask instanceof Constant.Aggregate aggregate
                            ? aggregate.elements().get(index)
                            : mask));
        }
        return new Detail.Indices(lanes);
    }

    private static int maskLane(Value lane) {
        if (lane instanceof Constant.Splat splat) {
            return maskLane(splat.element());
        } else if (lane instanceof Constant.Scalar scalar && scalar.bits() >= 0) {
            return (int) scalar.bits();
        } else if (lane instanceof Constant.Zero) {
            return 0;
        } else if (lane instanceof Constant.Undefined) {
            return -1;
        }
        throw new InvalidInputException(null, "the mask of a shuffle must hold lane numbers or poison");
    }
}
