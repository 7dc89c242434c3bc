package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.Legality;
import java.math.BigInteger;

/**
 * Converts between floats, and between floats and integers, where the machine has no instruction for it: by way of a
 * conversion that it has, by the library, or in {@link SoftConversions software}.
 */
final class FloatConversions {
    private final LegalBuilder code;
    private final Instruction instruction;
    private final Operation operation;
    private final MachineType to;
    private final MachineType from;
    private final int value;

    FloatConversions(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.operation = instruction.operation();
        this.to = instruction.type(0);
        this.from = instruction.type(1);
        this.value = instruction.register(1);
    }

    int rewrite(Legality.Action action) {
        if (Lanewise.isStrictWithSpareLanes(code, instruction)) {
            return new Lanewise(code, instruction).byLanes();
        }
        if (to.isVector()) {
            int result = new VectorConversions(code).directly(operation, to, value, instruction.flags());
            if (result == NO_REGISTER && code.has(Operation.AND, from.asInteger())) {
                result = inSteps();
            }
            return result != NO_REGISTER ? result : new Lanewise(code, instruction).byLanes();
        }
        int result = action == Legality.Action.LIBRARY ? NO_REGISTER : inSteps();
        return result != NO_REGISTER ? result : byLibrary();
    }

    private int inSteps() {
        if (from.isFloat() && from.scalarBits() == Short.SIZE) {
            MachineType single = from.withScalar(MachineType.F32);
            return to == single
                    ? new SoftConversions(code).extendShortFloat(value)
                    : code.convert(operation, to, code.convert(Operation.FLOAT_EXTEND, single, value));
        }
        return switch (operation) {
            case FLOAT_TRUNCATE -> to.scalarBits() == Short.SIZE ? toShortFloat() : NO_REGISTER;
            case FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED -> toInteger(operation == Operation.FLOAT_TO_SIGNED);
            case FLOAT_TO_SIGNED_SATURATING -> saturate(Operation.FLOAT_TO_SIGNED);
            case FLOAT_TO_UNSIGNED_SATURATING -> saturate(Operation.FLOAT_TO_UNSIGNED);
            case SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT -> fromInteger(operation == Operation.SIGNED_TO_FLOAT);
            default -> NO_REGISTER;
        };
    }

    private int toShortFloat() {
        int source = from == MachineType.F80 ? code.convert(Operation.FLOAT_EXTEND, MachineType.F128, value) : value;
        return new SoftConversions(code).truncateToShortFloat(to, source);
    }

    private boolean has(Operation conversion, MachineType result, MachineType source) {
        return result.isVector()
                ? new VectorConversions(code).canConvert(conversion, result, source)
                : code.legality().has(conversion, result, source);
    }

    private int libraryLimit() {
        return code.hasLibrary() ? 2 * code.legality().wordType().bits() : Long.SIZE;
    }

    /** The narrowest integer type of at least 32 bits that is wider than another. */
    private static MachineType above(MachineType integer) {
        int bits = Math.max(Integer.highestOneBit(integer.scalarBits()) * 2, Integer.SIZE);
        return integer.withScalar(MachineType.integer(bits));
    }

    private static boolean hasRoutines(MachineType integer) {
        return integer.scalarBits() >= Integer.SIZE && Bits.isPowerOfTwo(integer.scalarBits());
    }

    private int toInteger(boolean isSigned) {
        int fill = isSigned ? Fill.SIGN : Fill.ZEROS;
        for (MachineType wider = above(to); wider.scalarBits() <= Long.SIZE; wider = above(wider)) {
            if (has(Operation.FLOAT_TO_SIGNED, wider, from)) {
                return code.truncate(to, code.convert(Operation.FLOAT_TO_SIGNED, wider, value), fill);
            }
        }
        if (!isSigned && has(Operation.FLOAT_TO_SIGNED, to, from)) {
            return toUnsignedBySigned();
        }
        if (to.isVector()) {
            return NO_REGISTER;
        }
        if (to.bits() > libraryLimit()) {
            return new SoftConversions(code).toWideInteger(to, value);
        }
        return hasRoutines(to)
                ? NO_REGISTER
                : code.truncate(to, code.convert(Operation.FLOAT_TO_SIGNED, above(to), value), fill);
    }

    /** Numbers from the sign bit's value on are brought into the signed range first. */
    private int toUnsignedBySigned() {
        int threshold = code.constant(from, FloatFormat.of(from).powerOfTwo(to.scalarBits() - 1));
        int isSmall = code.compare(Predicate.FLOAT_OLT, value, threshold);
        if (instruction.hasFlag(InstructionFlags.PINNED)) {
            // Converting both candidates would raise an exception for the one that is not taken.
            int offset = code.select(isSmall, code.constant(from, 0), threshold);
            int reduced = toSigned(code.binary(Operation.FLOAT_SUBTRACT, value, offset));
            return code.xor(reduced, code.select(isSmall, code.constant(to, 0), code.signBit(to)));
        }
        int large = code.xor(toSigned(code.binary(Operation.FLOAT_SUBTRACT, value, threshold)), code.signBit(to));
        return code.select(isSmall, toSigned(value), large);
    }

    private int toSigned(int number) {
        return code.convert(Operation.FLOAT_TO_SIGNED, to, number);
    }

    private int saturate(Operation plain) {
        boolean isSigned = plain == Operation.FLOAT_TO_SIGNED;
        BigInteger limit = BigInteger.ONE.shiftLeft(isSigned ? to.scalarBits() - 1 : to.scalarBits());
        BigInteger least = isSigned ? limit.negate() : BigInteger.ZERO;
        BigInteger largest = limit.subtract(BigInteger.ONE);
        int result = code.convert(plain, to, value);
        result = clamp(result, Predicate.FLOAT_ULT, least);
        result = clamp(result, Predicate.FLOAT_OGT, largest);
        return isSigned
                ? code.select(code.compare(Predicate.FLOAT_UNO, value, value), code.constant(to, 0), result)
                : result;
    }

    private int clamp(int result, Predicate beyond, BigInteger bound) {
        int isBeyond = code.compare(
                beyond, value, code.constant(from, FloatFormat.of(from).encode(bound)));
        return code.select(isBeyond, code.constant(to, bound), result);
    }

    private int fromInteger(boolean isSigned) {
        if (to.scalarBits() == Short.SIZE) {
            return code.convert(Operation.FLOAT_TRUNCATE, to, forShortFloat(isSigned));
        }
        int fill = isSigned ? Fill.SIGN : Fill.ZEROS;
        boolean hasSigned = has(Operation.SIGNED_TO_FLOAT, to, from);
        if (!isSigned && hasSigned && instruction.hasFlag(Flags.NON_NEGATIVE)) {
            return fromSigned(value);
        }
        for (MachineType wider = above(from); wider.scalarBits() <= Long.SIZE; wider = above(wider)) {
            if (has(Operation.SIGNED_TO_FLOAT, to, wider)) {
                return fromSigned(code.extend(fill, wider, value));
            }
        }
        if (!isSigned && hasSigned) {
            return FloatFormat.of(to).precision() >= from.scalarBits() / 2 ? fromHalves() : fromHalved();
        }
        if (to.isVector()) {
            return NO_REGISTER;
        }
        if (from.bits() > libraryLimit()) {
            return new SoftConversions(code).fromWideInteger(to, value, isSigned);
        }
        return hasRoutines(from) ? NO_REGISTER : fromSigned(code.extend(fill, above(from), value));
    }

    /** A wider float that rounds to a 16-bit one as the integer itself would. */
    private int forShortFloat(boolean isSigned) {
        // What a float cannot hold exactly is infinite as a half anyway.
        if (to.scalar() == MachineType.F16
                || from.scalarBits() <= FloatFormat.of(MachineType.F32).precision()) {
            return code.convert(operation, to.withScalar(MachineType.F32), value);
        }
        MachineType wide = to.withScalar(MachineType.F64);
        return from.scalarBits() <= FloatFormat.of(wide).precision()
                ? code.convert(operation, wide, value)
                : new SoftConversions(code).roundedToOdd(wide, value, isSigned);
    }

    private int fromSigned(int integer) {
        return code.convert(Operation.SIGNED_TO_FLOAT, to, integer);
    }

    /** Both halves convert exactly, so only their sum is rounded. */
    private int fromHalves() {
        int half = from.scalarBits() / 2;
        int scale = code.constant(to, FloatFormat.of(to).powerOfTwo(half));
        int high = code.binary(Operation.FLOAT_MULTIPLY, fromSigned(code.shiftRight(value, half)), scale);
        return code.binary(Operation.FLOAT_ADD, high, fromSigned(code.and(value, code.lowBits(from, half))));
    }

    /** A large number is halved, and keeps its lowest bit for the rounding; then the result is doubled. */
    private int fromHalved() {
        int isLarge = code.isNegative(value);
        int halved = code.or(code.shiftRight(value, 1), code.with(Operation.AND, value, 1));
        int converted = fromSigned(code.select(isLarge, halved, value));
        int exponentStep = code.shiftLeft(
                code.zeroExtend(to.asInteger(), isLarge), FloatFormat.of(to).exponentShift());
        return code.bitcast(to, code.add(code.bitsOf(converted), exponentStep));
    }

    private int byLibrary() {
        FloatLibrary.requireRoutinesFor(code, instruction, from);
        FloatLibrary.requireRoutinesFor(code, instruction, to);
        if (SoftQuads.isNeededFor(from, code.legality()) || SoftQuads.isNeededFor(to, code.legality())) {
            return new SoftQuads(code).convert(operation, to, value);
        }
        String modes = RuntimeNames.mode(from) + RuntimeNames.mode(to);
        String name = switch (operation) {
            case FLOAT_EXTEND -> "__extend" + modes + "2";
            case FLOAT_TRUNCATE -> "__trunc" + modes + "2";
            case FLOAT_TO_SIGNED -> "__fix" + modes;
            case FLOAT_TO_UNSIGNED -> "__fixuns" + modes;
            case SIGNED_TO_FLOAT -> "__float" + modes;
            case UNSIGNED_TO_FLOAT -> "__floatun" + modes;
            default -> throw Arithmetic.lacking(instruction, from);
        };
        return code.call(name, to, value);
    }
}
