package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;

/** Combines the lanes of a vector: its halves again and again while vectors can, and otherwise one lane at a time. */
final class Reductions {
    private final LegalBuilder code;
    private final Instruction instruction;
    private final Operation operation;

    Reductions(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.operation = Rules.embedded(instruction);
    }

    int rewrite() {
        int vector = instruction.register(1);
        MachineType type = code.type(vector);
        if (type.scalarBits() == 1 && code.kind(type) == Layout.Kind.WIDENED) {
            return ofMask(vector);
        }
        MachineType lanes =
                code.kind(type) == Layout.Kind.WIDENED ? code.layout(type).part() : type;
        boolean vectorsCan = code.isInVectors(lanes)
                && code.has(Operation.SHUFFLE, lanes)
                && (code.has(operation, lanes) || (isExtremum() && code.has(comparison(type), lanes)));
        return vectorsCan ? byHalves(vector) : byLanes(vector);
    }

    private static Operation comparison(MachineType type) {
        return type.isFloat() ? Operation.FLOAT_COMPARE : Operation.COMPARE;
    }

    private boolean isExtremum() {
        return switch (operation) {
            case ADD, MULTIPLY, AND, OR, XOR, FLOAT_ADD, FLOAT_MULTIPLY -> false;
            default -> true;
        };
    }

    private int combine(int left, int right) {
        return code.binary(operation, left, right, instruction.flags());
    }

    /** On booleans every reduction asks whether all, any, or an odd number are true. */
    private int ofMask(int mask) {
        MachineType type = code.type(mask);
        Operation logic = switch (operation) {
            case AND, MULTIPLY, UNSIGNED_MINIMUM, SIGNED_MAXIMUM -> Operation.AND;
            case OR, UNSIGNED_MAXIMUM, SIGNED_MINIMUM -> Operation.OR;
            default -> Operation.XOR;
        };
        int rest = mask;
        int count = type.lanes();
        while (count % 2 == 0
                && code.layout(code.type(code.values().carrier(rest))).count() > 1) {
            count /= 2;
            rest = code.binary(logic, code.slice(rest, 0, count), code.slice(rest, count, count));
        }
        int bits = code.bitcast(MachineType.integer(count), rest);
        return switch (logic) {
            case AND -> code.compareWith(Predicate.EQ, bits, -1);
            case OR -> code.compareWith(Predicate.NE, bits, 0);
            default -> code.truncate(MachineType.I1, code.unary(Operation.COUNT_ONES, bits), Fill.ANY);
        };
    }

    private int byHalves(int vector) {
        MachineType type = code.type(vector);
        int count = type.lanes();
        if (count == 1) {
            return code.lane(vector, 0);
        }
        if (!Bits.isPowerOfTwo(count)) {
            int head = Integer.highestOneBit(count);
            return combine(byHalves(code.slice(vector, 0, head)), byHalves(code.slice(vector, head, count - head)));
        }
        // The last step keeps two lanes, since a vector of one is a scalar.
        int kept = Math.max(count / 2, 2);
        int halved = combine(code.slice(vector, 0, kept), code.slice(vector, count / 2, kept));
        if (count == 2) {
            return code.lane(halved, 0);
        }
        boolean machineFinishes = code.isLegal(code.type(halved)) && code.has(Operation.REDUCE, code.type(halved));
        return machineFinishes
                ? code.value(
                        Operation.REDUCE,
                        type.scalar(),
                        instruction.flags(),
                        Operand.use(halved),
                        instruction.operand(2))
                : byHalves(halved);
    }

    private int byLanes(int vector) {
        MachineType type = code.type(vector);
        if (code.kind(type) != Layout.Kind.LANES) {
            code.count("legalize.scalarized.reduce." + type);
        }
        int result = code.lane(vector, 0);
        for (int lane = 1; lane < type.lanes(); lane++) {
            result = combine(result, code.lane(vector, lane));
        }
        return result;
    }
}
