package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.WideIntegers;
import dev.lathe.support.Bits;
import java.math.BigInteger;

/**
 * Spells out the operations that count and move bits. Rotations and funnel shifts come at any width; the others only
 * at those of registers, which are powers of two.
 */
final class BitExpansion extends Expansion {
    BitExpansion(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
    }

    /** Gives no register, and makes nothing, for an operation that has no expansion. */
    int expand() {
        int value = operand(1);
        return switch (operation) {
            case ROTATE_LEFT, ROTATE_RIGHT -> rotate(operation == Operation.ROTATE_LEFT, value, operand(2));
            case FUNNEL_SHIFT_LEFT, FUNNEL_SHIFT_RIGHT ->
                funnel(operation == Operation.FUNNEL_SHIFT_LEFT, value, operand(2));
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT ->
                type.isVector() ? new LaneShifts(code, instruction).expand() : NO_REGISTER;
            case COUNT_ONES -> countOnes(value);
            case COUNT_LEADING_ZEROS -> countLeadingZeros(value);
            case COUNT_TRAILING_ZEROS -> countTrailingZeros(value);
            case BYTE_SWAP -> swapBytes(value);
            case BIT_REVERSE ->
                swapFields(width > Byte.SIZE ? code.unary(Operation.BYTE_SWAP, value) : value, Byte.SIZE / 2, 1);
            default -> NO_REGISTER;
        };
    }

    private int rotate(boolean leftward, int value, int amount) {
        Operation opposite = leftward ? Operation.ROTATE_RIGHT : Operation.ROTATE_LEFT;
        if (code.has(opposite, type)) {
            return code.binary(opposite, value, code.negate(amount));
        }
        Operation funnel = leftward ? Operation.FUNNEL_SHIFT_LEFT : Operation.FUNNEL_SHIFT_RIGHT;
        if (code.has(funnel, type)) {
            return code.ternary(funnel, value, value, amount);
        }
        if (!Bits.isPowerOfTwo(width)) {
            return funnelByShifts(leftward, value, value, amount);
        }
        int forward = reduced(amount);
        int backward = reduced(code.negate(amount));
        return code.or(
                code.binary(Operation.SHIFT_LEFT, value, leftward ? forward : backward),
                code.binary(Operation.LOGICAL_SHIFT_RIGHT, value, leftward ? backward : forward));
    }

    private int funnel(boolean leftward, int high, int low) {
        int amount = operand(3);
        if (high == low && !code.has(operation, type)) {
            return code.binary(leftward ? Operation.ROTATE_LEFT : Operation.ROTATE_RIGHT, high, amount);
        }
        return funnelByShifts(leftward, high, low, amount);
    }

    /** The far operand moves in two steps, since a shift by the whole width would be poison. */
    private int funnelByShifts(boolean leftward, int high, int low, int amount) {
        int near = reduced(amount);
        if (code.registers().isConstant(near)) {
            int distance = (int) code.registers().constantValue(near);
            if (distance == 0) {
                return leftward ? high : low;
            }
            int left = leftward ? distance : width - distance;
            return code.or(code.shiftLeft(high, left), code.shiftRight(low, width - left));
        }
        int far = Bits.isPowerOfTwo(width)
                ? code.with(Operation.XOR, near, width - 1)
                : code.subtract(code.constant(type, width - 1), near);
        int upper = leftward ? high : code.shiftLeft(high, 1);
        int lower = leftward ? code.shiftRight(low, 1) : low;
        return code.or(
                code.binary(Operation.SHIFT_LEFT, upper, leftward ? near : far),
                code.binary(Operation.LOGICAL_SHIFT_RIGHT, lower, leftward ? far : near));
    }

    /** An amount modulo the width. */
    private int reduced(int amount) {
        RegisterTable registers = code.registers();
        if (registers.isConstant(amount)) {
            BigInteger value = WideIntegers.zeroExtend(WideIntegers.valueOf(registers.definition(amount)), width);
            return code.constant(type, value.mod(BigInteger.valueOf(width)));
        }
        if (code.isMadeBy(amount, Operation.VECTOR_CONSTANT)) {
            long[] lanes = code.lanesOf(amount);
            for (int lane = 0; lane < lanes.length; lane++) {
                lanes[lane] = Long.remainderUnsigned(Bits.zeroExtend(lanes[lane], width), width);
            }
            return code.vectorConstant(type, lanes);
        }
        return Bits.isPowerOfTwo(width)
                ? code.with(Operation.AND, amount, width - 1)
                : code.with(Operation.UNSIGNED_REMAINDER, amount, width);
    }

    /** The pattern that has the low half of every field of {@code 2 * size} bits set. */
    private int alternating(int size) {
        return code.constant(type, Long.divideUnsigned(-1L, (1L << size) + 1));
    }

    /** Adds up neighbouring fields, of one bit, then two, then four, and then all the bytes. */
    private int countOnes(int value) {
        int pairs = code.subtract(value, code.and(code.shiftRight(value, 1), alternating(1)));
        int nibbles = code.add(code.and(pairs, alternating(2)), code.and(code.shiftRight(pairs, 2), alternating(2)));
        int bytes = code.and(code.add(nibbles, code.shiftRight(nibbles, 4)), alternating(4));
        if (!type.isVector() && code.has(Operation.MULTIPLY, type)) {
            bytes = code.with(Operation.MULTIPLY, bytes, 0x0101_0101_0101_0101L);
        } else {
            for (int distance = Byte.SIZE; distance < width; distance *= 2) {
                bytes = code.add(bytes, code.shiftLeft(bytes, distance));
            }
        }
        return code.shiftRight(bytes, width - Byte.SIZE);
    }

    private int countLeadingZeros(int value) {
        int smeared = value;
        for (int distance = 1; distance < width; distance *= 2) {
            smeared = code.or(smeared, code.shiftRight(smeared, distance));
        }
        return code.unary(Operation.COUNT_ONES, code.not(smeared));
    }

    private int countTrailingZeros(int value) {
        boolean countsLeading = code.has(Operation.COUNT_LEADING_ZEROS, type);
        if (countsLeading && code.has(Operation.BIT_REVERSE, type)) {
            return code.unary(Operation.COUNT_LEADING_ZEROS, code.unary(Operation.BIT_REVERSE, value));
        }
        int trailing = code.and(code.not(value), code.with(Operation.ADD, value, -1));
        return countsLeading && !code.has(Operation.COUNT_ONES, type)
                ? code.subtract(code.constant(type, width), code.unary(Operation.COUNT_LEADING_ZEROS, trailing))
                : code.unary(Operation.COUNT_ONES, trailing);
    }

    private int swapBytes(int value) {
        MachineType bytes = MachineType.I8.withLanes(type.bytes());
        if (!type.isVector() || width == Short.SIZE || !code.has(Operation.SHUFFLE, bytes)) {
            return swapFields(value, width / 2, Byte.SIZE);
        }
        int[] order = new int[bytes.lanes()];
        for (int index = 0; index < order.length; index++) {
            order[index] = index ^ (width / Byte.SIZE - 1);
        }
        return code.bitcast(type, code.shuffle(code.bitcast(bytes, value), code.undefined(bytes), order));
    }

    /** Exchanges neighbouring fields of each size from the largest to the smallest. */
    private int swapFields(int value, int largest, int smallest) {
        int result = value;
        for (int size = largest; size >= smallest; size /= 2) {
            if (size == width / 2) {
                result = code.with(Operation.ROTATE_LEFT, result, size);
            } else {
                int raised = code.shiftLeft(code.and(result, alternating(size)), size);
                result = code.or(raised, code.and(code.shiftRight(result, size), alternating(size)));
            }
        }
        return result;
    }
}
