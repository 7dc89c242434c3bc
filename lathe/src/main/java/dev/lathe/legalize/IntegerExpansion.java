package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.legalize.LegalBuilder.Pair;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Spells integer operations out in simpler ones of the same type, whatever that is. */
final class IntegerExpansion extends Expansion {
    IntegerExpansion(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
    }

    /** Gives no register, and makes nothing, for an operation that has no expansion. */
    int expand() {
        return switch (operation) {
            case SIGNED_MINIMUM -> extremum(Predicate.SLT, operand(1), operand(2));
            case SIGNED_MAXIMUM -> extremum(Predicate.SGT, operand(1), operand(2));
            case UNSIGNED_MINIMUM -> extremum(Predicate.ULT, operand(1), operand(2));
            case UNSIGNED_MAXIMUM -> extremum(Predicate.UGT, operand(1), operand(2));
            case ABSOLUTE -> absolute(operand(1));
            case UNSIGNED_ADD_SATURATING -> unsignedAddSaturating(operand(1), operand(2));
            case UNSIGNED_SUBTRACT_SATURATING -> unsignedSubtractSaturating(operand(1), operand(2));
            case SIGNED_ADD_SATURATING -> signedSaturating(Operation.SIGNED_ADD_OVERFLOW);
            case SIGNED_SUBTRACT_SATURATING -> signedSaturating(Operation.SIGNED_SUBTRACT_OVERFLOW);
            case SIGNED_SHIFT_SATURATING, UNSIGNED_SHIFT_SATURATING -> shiftSaturating(operand(1), operand(2));
            case UNSIGNED_ADD_OVERFLOW, UNSIGNED_SUBTRACT_OVERFLOW -> unsignedOverflow(operand(2), operand(3));
            case SIGNED_ADD_OVERFLOW, SIGNED_SUBTRACT_OVERFLOW -> signedOverflow(operand(2), operand(3));
            case ADD_WITH_CARRY -> withCarry(Operation.UNSIGNED_ADD_OVERFLOW);
            case SUBTRACT_WITH_BORROW -> withCarry(Operation.UNSIGNED_SUBTRACT_OVERFLOW);
            case SIGNED_DIVIDE, UNSIGNED_DIVIDE, SIGNED_REMAINDER, UNSIGNED_REMAINDER ->
                new Division(code, instruction).expand();
            case MULTIPLY -> type.isVector() ? NO_REGISTER : new Division(code, instruction).byLibrary();
            case SIGNED_MULTIPLY_HIGH,
                    UNSIGNED_MULTIPLY_HIGH,
                    UNSIGNED_MULTIPLY_WIDE,
                    SIGNED_MULTIPLY_OVERFLOW,
                    UNSIGNED_MULTIPLY_OVERFLOW -> ofFullProduct();
            default -> new BitExpansion(code, instruction).expand();
        };
    }

    private int extremum(Predicate predicate, int left, int right) {
        if (!predicate.isSigned() && code.has(Operation.UNSIGNED_SUBTRACT_SATURATING, type)) {
            int excess = code.binary(Operation.UNSIGNED_SUBTRACT_SATURATING, left, right);
            return predicate == Predicate.ULT ? code.subtract(left, excess) : code.add(right, excess);
        }
        return code.select(code.compare(predicate, left, right), left, right);
    }

    private int absolute(int value) {
        if (code.has(Operation.SIGNED_MAXIMUM, type)) {
            return code.binary(Operation.SIGNED_MAXIMUM, value, code.negate(value));
        }
        if (code.has(Operation.UNSIGNED_MINIMUM, type)) {
            return code.binary(Operation.UNSIGNED_MINIMUM, value, code.negate(value));
        }
        if (!type.isVector() && code.has(Operation.SELECT, type)) {
            int negated = code.negate(value);
            return code.select(code.isNegative(negated), value, negated);
        }
        int sign = code.signMask(value);
        return code.subtract(code.xor(value, sign), sign);
    }

    private int unsignedAddSaturating(int left, int right) {
        if (code.has(Operation.UNSIGNED_MINIMUM, type)) {
            return code.add(code.binary(Operation.UNSIGNED_MINIMUM, left, code.not(right)), right);
        }
        Pair sum = code.pair(Operation.UNSIGNED_ADD_OVERFLOW, left, right);
        return code.select(sum.second(), code.constant(type, -1), sum.first());
    }

    private int unsignedSubtractSaturating(int left, int right) {
        if (code.has(Operation.UNSIGNED_MAXIMUM, type)) {
            return code.subtract(code.binary(Operation.UNSIGNED_MAXIMUM, left, right), right);
        }
        Pair difference = code.pair(Operation.UNSIGNED_SUBTRACT_OVERFLOW, left, right);
        return code.select(difference.second(), code.constant(type, 0), difference.first());
    }

    /** An overflow goes in the direction of the left operand's sign. */
    private int signedSaturating(Operation overflowing) {
        int limit = limitToward(operand(1));
        Pair outcome = code.pair(overflowing, operand(1), operand(2));
        return code.select(outcome.second(), limit, outcome.first());
    }

    /** The least number for a negative value, and else the largest. */
    private int limitToward(int value) {
        return code.xor(code.signMask(value), code.lowBits(type, width - 1));
    }

    private int shiftSaturating(int value, int amount) {
        boolean isSigned = operation == Operation.SIGNED_SHIFT_SATURATING;
        int shifted = code.binary(Operation.SHIFT_LEFT, value, amount);
        int back = code.binary(
                isSigned ? Operation.ARITHMETIC_SHIFT_RIGHT : Operation.LOGICAL_SHIFT_RIGHT, shifted, amount);
        int limit = isSigned ? limitToward(value) : code.constant(type, -1);
        return code.select(code.compare(Predicate.EQ, back, value), shifted, limit);
    }

    private int unsignedOverflow(int left, int right) {
        if (operation == Operation.UNSIGNED_SUBTRACT_OVERFLOW) {
            return code.both(instruction, code.subtract(left, right), code.compare(Predicate.ULT, left, right));
        }
        int sum = code.add(left, right);
        return code.both(instruction, sum, code.compare(Predicate.ULT, sum, left));
    }

    /** The result's sign differs from the left operand's, though the right operand pulled the same way. */
    private int signedOverflow(int left, int right) {
        boolean adds = operation == Operation.SIGNED_ADD_OVERFLOW;
        int result = adds ? code.add(left, right) : code.subtract(left, right);
        int sameWay = code.xor(adds ? result : left, right);
        return code.both(instruction, result, code.isNegative(code.and(code.xor(left, result), sameWay)));
    }

    private int withCarry(Operation overflowing) {
        Pair first = code.pair(overflowing, operand(2), operand(3));
        Pair second = code.pair(overflowing, first.first(), code.zeroExtend(type, code.condition(operand(4))));
        return code.both(instruction, second.first(), code.or(first.second(), second.second()));
    }

    private int ofFullProduct() {
        if (code.isInVectors(type) && !code.has(Operation.MULTIPLY, type) && !code.has(Operation.MULTIPLY, doubled())) {
            return NO_REGISTER;
        }
        int left = operand(instruction.operandCount() - 2);
        int right = operand(instruction.operandCount() - 1);
        boolean isSigned =
                operation == Operation.SIGNED_MULTIPLY_HIGH || operation == Operation.SIGNED_MULTIPLY_OVERFLOW;
        Pair product = fullProduct(isSigned, left, right);
        return switch (operation) {
            case UNSIGNED_MULTIPLY_WIDE -> code.both(instruction, product);
            case SIGNED_MULTIPLY_OVERFLOW, UNSIGNED_MULTIPLY_OVERFLOW -> {
                int fitting = isSigned ? code.signMask(product.first()) : code.constant(type, 0);
                yield code.both(instruction, product.first(), code.compare(Predicate.NE, product.second(), fitting));
            }
            default -> product.second();
        };
    }

    private MachineType doubled() {
        return type.withScalar(MachineType.integer(2 * width));
    }

    /** The low and the high half of a product. */
    private Pair fullProduct(boolean isSigned, int left, int right) {
        Operation high = isSigned ? Operation.SIGNED_MULTIPLY_HIGH : Operation.UNSIGNED_MULTIPLY_HIGH;
        if (high != operation && code.has(high, type)) {
            return new Pair(code.multiply(left, right), code.binary(high, left, right));
        }
        Layout.Kind kind = code.kind(type);
        boolean doubles = width == 1
                || kind == Layout.Kind.WIDENED
                || (kind == Layout.Kind.WORDS && !isSigned)
                || code.has(Operation.MULTIPLY, doubled());
        if (doubles) {
            int fill = isSigned ? Fill.SIGN : Fill.ZEROS;
            int product = code.multiply(code.extend(fill, doubled(), left), code.extend(fill, doubled(), right));
            int upper = code.truncate(type, code.shiftRight(product, width), Fill.ZEROS);
            return new Pair(code.truncate(type, product, Fill.ANY), upper);
        }
        if (isSigned) {
            // Read as unsigned, a negative factor is too large by one unit of the high half.
            Pair product = fullProduct(false, left, right);
            int excess = code.add(code.and(code.signMask(left), right), code.and(code.signMask(right), left));
            return new Pair(product.first(), code.subtract(product.second(), excess));
        }
        if (operation != Operation.UNSIGNED_MULTIPLY_WIDE && code.has(Operation.UNSIGNED_MULTIPLY_WIDE, type)) {
            return code.pair(Operation.UNSIGNED_MULTIPLY_WIDE, left, right);
        }
        return new Pair(code.multiply(left, right), highByHalves(left, right));
    }

    private int highByHalves(int left, int right) {
        int half = width / 2;
        int mask = code.lowBits(type, half);
        int leftLow = code.and(left, mask);
        int leftHigh = code.shiftRight(left, half);
        int rightLow = code.and(right, mask);
        int rightHigh = code.shiftRight(right, half);
        int lowCarry = code.shiftRight(code.multiply(leftLow, rightLow), half);
        int first = code.add(code.multiply(leftHigh, rightLow), lowCarry);
        int second = code.add(code.multiply(leftLow, rightHigh), code.and(first, mask));
        int carries = code.add(code.shiftRight(first, half), code.shiftRight(second, half));
        return code.add(code.multiply(leftHigh, rightHigh), carries);
    }
}
