package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Shifts the lanes of a vector on a machine that shifts only wider lanes, or all lanes by the same amount. */
final class LaneShifts extends Expansion {
    /** With more different amounts than this, one shift for each costs more than one for each bit of an amount. */
    private static final int MOST_AMOUNTS = 4;

    private final int value;
    private final int amount;

    LaneShifts(LegalBuilder code, Instruction shift) {
        super(code, shift);
        this.value = shift.register(1);
        this.amount = shift.register(2);
    }

    /** Gives no register if going lane by lane is as good. */
    int expand() {
        if (code.registers().isConstant(amount)) {
            return byConstant((int) code.registers().constantValue(amount) & (width - 1));
        }
        if (code.isMadeBy(amount, Operation.VECTOR_CONSTANT)) {
            int result = byConstants(code.lanesOf(amount));
            if (result != NO_REGISTER) {
                return result;
            }
        }
        boolean canBlend = code.has(Operation.COMPARE, type) && code.has(Operation.AND, type);
        return type.lanes() > MOST_AMOUNTS && width < Integer.SIZE && canBlend ? bitByBit() : NO_REGISTER;
    }

    private int byConstant(int distance) {
        if (operation == Operation.ARITHMETIC_SHIFT_RIGHT) {
            int sign = code.oneBit(type, width - 1 - distance);
            return code.subtract(code.xor(code.shiftRight(value, distance), sign), sign);
        }
        int evenLanes = type.lanes() + type.lanes() % 2;
        MachineType pairs = MachineType.integer(2 * width).withLanes(evenLanes / 2);
        if (!code.has(operation, pairs)) {
            return NO_REGISTER;
        }
        // Shifts pairs of lanes, and clears the bits that crossed between them.
        int shifted = code.with(operation, code.bitcast(pairs, code.slice(value, 0, evenLanes)), distance);
        int lanes = code.slice(code.bitcast(type.withLanes(evenLanes), shifted), 0, type.lanes());
        return code.and(lanes, code.with(operation, code.constant(type, -1), distance));
    }

    private int byConstants(long[] distances) {
        if (operation == Operation.SHIFT_LEFT && width < Long.SIZE && code.has(Operation.MULTIPLY, type)) {
            for (int lane = 0; lane < distances.length; lane++) {
                distances[lane] = 1L << distances[lane];
            }
            return code.multiply(value, code.vectorConstant(type, distances));
        }
        long used = 0;
        for (long distance : distances) {
            used |= 1L << (distance & (width - 1));
        }
        if (Long.bitCount(used) > MOST_AMOUNTS || !code.has(Operation.SHUFFLE, type)) {
            return NO_REGISTER;
        }
        int[] byDistance = new int[width];
        int[] vectorOfLane = new int[distances.length];
        for (int lane = 0; lane < distances.length; lane++) {
            int distance = (int) distances[lane] & (width - 1);
            if (byDistance[distance] == NO_REGISTER) {
                byDistance[distance] = code.with(operation, value, distance);
            }
            vectorOfLane[lane] = byDistance[distance];
        }
        return new Shuffles(code).blend(type, vectorOfLane);
    }

    private int bitByBit() {
        int result = value;
        for (int distance = 1; distance < width; distance *= 2) {
            int moves = code.compareWith(Predicate.EQ, code.with(Operation.AND, amount, distance), distance);
            result = code.select(moves, code.with(operation, result, distance), result);
        }
        return result;
    }
}
