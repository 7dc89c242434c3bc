package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;

/**
 * Folds operations on {@code float} and {@code double} constants, in the default rounding mode. One that takes or gives
 * a NaN is left for the machine, which has its own rules for payloads.
 *
 * <p>A {@code double} has more than twice the digits of a {@code float}, so computing in the one and rounding to the
 * other gives the exact result of the basic operations.
 */
final class FloatConstants {
    private static final int EQUAL = 1;
    private static final int GREATER = 2;
    private static final int LESS = 4;

    private FloatConstants() {}

    static boolean covers(MachineType type) {
        return type.scalar() == MachineType.F32 || type.scalar() == MachineType.F64;
    }

    /** The value of an operand; NaN if it is no constant of one of the two types. */
    private static double valueOf(Instruction instruction, int index) {
        Instruction source = instruction.source(index);
        return source.operation() == Operation.CONSTANT ? valueOf(source.type(0), source.immediate(1)) : Double.NaN;
    }

    static double valueOf(MachineType type, long bits) {
        if (!covers(type)) {
            return Double.NaN;
        }
        return type.scalarBits() == Float.SIZE ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    static long bitsOf(MachineType type, double value) {
        return type.scalarBits() == Float.SIZE
                ? Float.floatToRawIntBits((float) value)
                : Double.doubleToRawLongBits(value);
    }

    private static int constant(Builder builder, MachineType type, double value) {
        return Double.isNaN(value) || !covers(type) ? NO_REGISTER : builder.constant(type, bitsOf(type, value));
    }

    static Verdict compare(Instruction compare) {
        double left = valueOf(compare, 1);
        double right = valueOf(compare, 2);
        if (Double.isNaN(left) || Double.isNaN(right)) {
            return Verdict.UNKNOWN;
        }
        int outcome = left < right ? LESS : left > right ? GREATER : EQUAL;
        return Verdict.of((compare.predicate().ordinal() & outcome) != 0);
    }

    static int binary(Instruction instruction, Builder builder) {
        double left = valueOf(instruction, 1);
        double right = valueOf(instruction, 2);
        double result = switch (instruction.operation()) {
            case FLOAT_ADD -> left + right;
            case FLOAT_SUBTRACT -> left - right;
            case FLOAT_MULTIPLY -> left * right;
            case FLOAT_DIVIDE -> left / right;
            default -> Double.NaN;
        };
        return constant(builder, instruction.type(0), result);
    }

    static int unary(Instruction instruction, Builder builder) {
        double value = valueOf(instruction, 1);
        MachineType type = instruction.type(0);
        return switch (instruction.operation()) {
            case FLOAT_NEGATE -> constant(builder, type, -value);
            case FLOAT_ABSOLUTE -> constant(builder, type, Math.abs(value));
            case SQUARE_ROOT -> constant(builder, type, Math.sqrt(value));
            case FLOAT_EXTEND, FLOAT_TRUNCATE -> constant(builder, type, value);
            case FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED ->
                Math.abs(value) < 0x1p63 ? builder.constant(type, (long) value) : NO_REGISTER;
            case SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT -> fromInteger(instruction, builder);
            default -> NO_REGISTER;
        };
    }

    private static int fromInteger(Instruction conversion, Builder builder) {
        Instruction source = conversion.source(1);
        if (source.operation() != Operation.CONSTANT) {
            return NO_REGISTER;
        }
        boolean signed = conversion.operation() == Operation.SIGNED_TO_FLOAT;
        long value = signed
                ? source.immediate(1)
                : Bits.zeroExtend(source.immediate(1), source.type(0).scalarBits());
        if (!signed && value < 0) {
            return NO_REGISTER;
        }
        // Going by way of a double would round twice.
        double result = conversion.type(0).scalarBits() == Float.SIZE ? (double) (float) value : (double) value;
        return constant(builder, conversion.type(0), result);
    }
}
