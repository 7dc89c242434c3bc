package dev.lathe.translate;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import java.math.BigInteger;

/** The intrinsics on integers that are more, or less, than one operation. */
final class IntegerIntrinsics {
    private final IntrinsicCall call;
    private final Builder builder;
    private final MachineType type;

    IntegerIntrinsics(IntrinsicCall call) {
        this.call = call;
        builder = call.builder;
        type = call.type();
    }

    int translate() {
        int first = call.argument(0);
        Operation operation = call.intrinsic.operation();
        return switch (call.name()) {
            case "abs" -> builder.unary(Operation.ABSOLUTE, first);
            case "bswap" -> {
                call.require(type.scalarBits() % Short.SIZE == 0, "needs an even number of bytes");
                yield builder.unary(Operation.BYTE_SWAP, first);
            }
            case "ctlz", "cttz" ->
                builder.convert(operation, type, first, call.isSet(1) ? InstructionFlags.ZERO_IS_POISON : 0);
            case "fshl", "fshr" -> funnelShift(operation, first, call.argument(1), call.argument(2));
            case "scmp" -> threeWay(Predicate.SGT, first, call.argument(1));
            case "ucmp" -> threeWay(Predicate.UGT, first, call.argument(1));
            case "clmul" -> carrylessProduct(first, call.argument(1));
            case "ptrmask" -> mask(first, call.argument(1));
            default -> fixedPoint(first, call.argument(1));
        };
    }

    private int funnelShift(Operation operation, int high, int low, int amount) {
        if (high != low) {
            return call.apply(operation, type, high, low, amount);
        }
        boolean left = operation == Operation.FUNNEL_SHIFT_LEFT;
        return builder.binary(left ? Operation.ROTATE_LEFT : Operation.ROTATE_RIGHT, high, amount);
    }

    /** Subtracts in bytes, since those are what comparisons give. */
    private int threeWay(Predicate greater, int left, int right) {
        MachineType narrow = type.isVector() || type.scalarBits() < Byte.SIZE ? type : MachineType.I8;
        int above = builder.convert(Operation.ZERO_EXTEND, narrow, builder.compare(greater, left, right));
        int below = builder.convert(Operation.ZERO_EXTEND, narrow, builder.compare(greater.swapped(), left, right));
        return builder.convert(Operation.SIGN_EXTEND, type, builder.binary(Operation.SUBTRACT, above, below));
    }

    /** Multiplying by a single bit only shifts, so no partial product carries. */
    private int carrylessProduct(int left, int right) {
        int product = builder.constant(type, 0);
        for (int bit = 0; bit < type.scalarBits(); bit++) {
            int factor = builder.binary(Operation.AND, right, builder.constant(type, BigInteger.ONE.shiftLeft(bit)));
            product = builder.binary(Operation.XOR, product, builder.binary(Operation.MULTIPLY, left, factor));
        }
        return product;
    }

    /** The result is an offset from the pointer, so that it is known to stay in the pointer's object. */
    private int mask(int pointer, int mask) {
        int cleared = builder.resize(Operation.ZERO_EXTEND, type.asInteger(), builder.not(mask));
        int excess = builder.binary(Operation.AND, call.translation.asInteger(pointer), cleared);
        return builder.binary(Operation.POINTER_ADD, pointer, builder.negate(excess));
    }

    /** Works at twice the width, where nothing overflows, and rounds down. */
    private int fixedPoint(int left, int right) {
        boolean signed = call.name().startsWith("s");
        int scale = call.immediate(2, 0, type.scalarBits() - (signed ? 1 : 0));
        MachineType wide = type.withScalar(MachineType.integer(2 * type.scalarBits()));
        Operation extension = signed ? Operation.SIGN_EXTEND : Operation.ZERO_EXTEND;
        int first = builder.convert(extension, wide, left);
        int second = builder.convert(extension, wide, right);
        int exact;
        if (call.name().contains("mul")) {
            Operation shift = signed ? Operation.ARITHMETIC_SHIFT_RIGHT : Operation.LOGICAL_SHIFT_RIGHT;
            exact = builder.binaryWith(shift, builder.binary(Operation.MULTIPLY, first, second), scale);
        } else {
            int dividend = builder.binaryWith(Operation.SHIFT_LEFT, first, scale);
            exact = signed
                    ? floorDivide(dividend, second)
                    : builder.binary(Operation.UNSIGNED_DIVIDE, dividend, second);
        }
        return builder.convert(
                Operation.TRUNCATE, type, call.name().endsWith(".sat") ? saturate(exact, signed) : exact);
    }

    private int floorDivide(int dividend, int divisor) {
        MachineType wide = builder.type(dividend);
        int quotient = builder.binary(Operation.SIGNED_DIVIDE, dividend, divisor);
        int inexact = builder.compare(Predicate.NE, builder.binary(Operation.MULTIPLY, quotient, divisor), dividend);
        int negative = builder.compare(
                Predicate.SLT, builder.binary(Operation.XOR, dividend, divisor), builder.constant(wide, 0));
        int roundedUp = builder.binary(Operation.AND, inexact, negative);
        return builder.binary(Operation.SUBTRACT, quotient, builder.convert(Operation.ZERO_EXTEND, wide, roundedUp));
    }

    private int saturate(int value, boolean signed) {
        MachineType wide = builder.type(value);
        BigInteger limit = BigInteger.ONE.shiftLeft(type.scalarBits() - (signed ? 1 : 0));
        int largest = builder.constant(wide, limit.subtract(BigInteger.ONE));
        if (!signed) {
            return builder.binary(Operation.UNSIGNED_MINIMUM, value, largest);
        }
        int capped = builder.binary(Operation.SIGNED_MINIMUM, value, largest);
        return builder.binary(Operation.SIGNED_MAXIMUM, capped, builder.constant(wide, limit.negate()));
    }
}
