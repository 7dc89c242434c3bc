package dev.lathe.translate;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import java.math.BigInteger;

/** The intrinsics on floats that are functions of the maths library, or more than one operation. */
final class FloatIntrinsics {
    // Masks of llvm.is.fpclass.
    private static final int NAN = 0x3;
    private static final int INFINITE = 0x204;
    private static final int SUBNORMAL = 0x90;
    private static final int ZERO = 0x60;
    private static final int ANY_CLASS = 0x3ff;

    private final IntrinsicCall call;
    private final Translation translation;
    private final Builder builder;
    private final int first;
    private final MachineType type;

    FloatIntrinsics(IntrinsicCall call) {
        this.call = call;
        translation = call.translation;
        builder = call.builder;
        first = call.argument(0);
        type = builder.type(first);
    }

    void translate() {
        switch (call.name()) {
            case "sincos" -> call.setResults(math("sin", type, first), math("cos", type, first));
            case "modf" -> splitAtPoint();
            case "frexp" -> splitExponent();
            case "powi", "ldexp" -> call.setResult(math(call.name(), type, first, exponent(call.argument(1))));
            case "lround", "llround" -> call.setResult(roundedToInteger("lround"));
            case "lrint", "llrint" -> call.setResult(roundedToInteger("lrint"));
            case "is.fpclass" -> call.setResult(isClass(call.immediate(1, 0, ANY_CLASS)));
            case "fcmp", "fcmps" -> call.setResult(compareStrictly(call.argument(1)));
            case "convert.to.fp16" -> {
                call.require(call.type() == MachineType.I16 && type.bits() > Short.SIZE, "has the wrong type");
                call.setResult(translation.asInteger(call.apply(Operation.FLOAT_TRUNCATE, MachineType.F16, first)));
            }
            case "convert.from.fp16" -> {
                call.require(type == MachineType.I16 && call.type().bits() > Short.SIZE, "has the wrong type");
                call.setResult(
                        call.apply(Operation.FLOAT_EXTEND, call.type(), builder.bitcast(MachineType.F16, first)));
            }
            default -> call.setResult(math(call.name(), type, call.arguments()));
        }
    }

    private int math(String function, MachineType result, int... arguments) {
        long name = translation.function.symbol(Symbol.external(function));
        return builder.value(
                Operation.MATH, result, call.flags(), Translation.callOperands(name, new int[0], arguments));
    }

    /** An exponent as C's {@code int}. Past that range, every result has long since overflowed or vanished. */
    private int exponent(int value) {
        int clamped = value;
        if (builder.type(value).scalarBits() > Integer.SIZE) {
            clamped = builder.binaryWith(Operation.SIGNED_MINIMUM, clamped, Integer.MAX_VALUE);
            clamped = builder.binaryWith(Operation.SIGNED_MAXIMUM, clamped, Integer.MIN_VALUE);
        }
        MachineType narrow = builder.type(value).withScalar(MachineType.I32);
        return translation.lanes.spread(builder.resize(Operation.SIGN_EXTEND, narrow, clamped), type);
    }

    private int roundedToInteger(String function) {
        int wide = math(function, type.withScalar(MachineType.I64), first);
        return builder.resize(Operation.SIGN_EXTEND, call.type(), wide);
    }

    private int isClass(int mask) {
        MachineType result = type.withScalar(MachineType.I1);
        return mask == 0 || mask == ANY_CLASS
                ? builder.truth(result, mask != 0)
                : builder.value(Operation.IS_FLOAT_CLASS, result, 0, use(first), immediate(mask));
    }

    private void splitAtPoint() {
        int whole = builder.unary(Operation.ROUND_TO_ZERO, first);
        int difference = builder.binary(Operation.FLOAT_SUBTRACT, first, whole);
        int fraction = builder.select(isClass(INFINITE), builder.constant(type, 0), difference);
        call.setResults(builder.binary(Operation.COPY_SIGN, fraction, first), whole);
    }

    /** Scales a subnormal into the normal range, and then swaps the exponent for that of one half. */
    private void splitExponent() {
        int shift = significandBits();
        int isSubnormal = isClass(SUBNORMAL);
        int scaled = builder.binary(Operation.FLOAT_MULTIPLY, first, withExponent(bias() + shift));
        int bits = translation.asInteger(builder.select(isSubnormal, scaled, first));
        MachineType integer = builder.type(bits);
        int exponentField =
                builder.constant(integer, BigInteger.valueOf(2L * bias() + 1).shiftLeft(shift));
        int half = builder.constant(integer, BigInteger.valueOf(bias() - 1L).shiftLeft(shift));
        int fraction =
                builder.binary(Operation.OR, builder.binary(Operation.AND, bits, builder.not(exponentField)), half);

        MachineType result = translation.types.of(IrTypes.member(call.instruction.type(), 1));
        int biased = builder.binaryWith(
                Operation.LOGICAL_SHIFT_RIGHT, builder.binary(Operation.AND, bits, exponentField), shift);
        int excess = builder.select(
                isSubnormal, builder.constant(result, bias() - 1L + shift), builder.constant(result, bias() - 1L));
        int exponent =
                builder.binary(Operation.SUBTRACT, builder.resize(Operation.ZERO_EXTEND, result, biased), excess);

        int isSpecial = isClass(NAN | INFINITE | ZERO);
        call.setResults(
                builder.select(isSpecial, first, builder.bitcast(type, fraction)),
                builder.select(isSpecial, builder.constant(result, 0), exponent));
    }

    private int significandBits() {
        return type.scalarBits() - 1 - type.floatFormat().exponentBits();
    }

    private int bias() {
        return (1 << (type.floatFormat().exponentBits() - 1)) - 1;
    }

    /** The power of two, or the infinity, with a biased exponent. Only x87's format stores the leading one. */
    private int withExponent(int biased) {
        BigInteger bits = BigInteger.valueOf(biased).shiftLeft(significandBits());
        return builder.constant(type, type.scalar() == MachineType.F80 ? bits.setBit(significandBits() - 1) : bits);
    }

    /** A signaling comparison is a quiet one that also raises "invalid" for a quiet NaN, as infinity times zero does. */
    private int compareStrictly(int second) {
        int result = compare(call.predicate(2, true), second);
        if (call.name().equals("fcmps") && !call.text(call.argumentCount() - 1).equals("fpexcept.ignore")) {
            int zero = builder.constant(type, 0);
            int factor = builder.select(compare(Predicate.FLOAT_UNO, second), withExponent(2 * bias() + 1), zero);
            call.apply(Operation.FLOAT_MULTIPLY, type, factor, zero);
        }
        return result;
    }

    private int compare(Predicate predicate, int second) {
        return builder.compare(call.type(), predicate, first, second, call.flags());
    }
}
