package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/**
 * Does an integer operation at a wider type, scalar or vector. It extends each operand only as far as the operation
 * needs, and notes the {@link Fill} that the result is left with.
 */
final class Widening extends Expansion {
    private MachineType wide;

    Widening(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
        this.wide = type;
    }

    /** The type in which two widened values are best combined. */
    static MachineType commonCarrier(LegalBuilder code, int one, int other) {
        int model = code.registers().isLeaf(one) ? other : one;
        return code.type(code.values().carrier(model));
    }

    /** A fill that two values have without more work. A constant can have any. */
    static int commonFill(LegalBuilder code, int one, int other) {
        int fill = freeFills(code, one) & freeFills(code, other);
        return fill == Fill.BOTH ? Fill.ofBoolean(code.type(one)) : fill;
    }

    private static int freeFills(LegalBuilder code, int value) {
        return code.registers().isLeaf(value) ? Fill.BOTH : code.values().fill(value);
    }

    int toCarrier() {
        boolean isMaskLogic = type.isVector() && isBitwise();
        return to(
                isMaskLogic
                        ? commonCarrier(code, instruction.register(1), instruction.register(2))
                        : code.layout(type).part());
    }

    private boolean isBitwise() {
        return operation == Operation.AND || operation == Operation.OR || operation == Operation.XOR;
    }

    /** Gives no register if the operation does not widen, and so has to be expanded at its own type. */
    int to(MachineType wideType) {
        wide = wideType;
        return switch (operation) {
            case AND, OR, XOR -> bitwise();
            case ADD, SUBTRACT, MULTIPLY -> wrapping();
            case SHIFT_LEFT -> shift(Fill.ANY);
            case LOGICAL_SHIFT_RIGHT -> shift(Fill.ZEROS);
            case ARITHMETIC_SHIFT_RIGHT -> shift(Fill.SIGN);
            case UNSIGNED_DIVIDE,
                    UNSIGNED_REMAINDER,
                    UNSIGNED_MINIMUM,
                    UNSIGNED_MAXIMUM,
                    UNSIGNED_SUBTRACT_SATURATING -> exact(Fill.ZEROS);
            case SIGNED_DIVIDE, SIGNED_REMAINDER, SIGNED_MINIMUM, SIGNED_MAXIMUM -> exact(Fill.SIGN);
            case COMPARE -> compare();
            case ABSOLUTE -> unsigned(code.unary(operation, operand(1, Fill.SIGN)));
            case COUNT_ONES -> unsigned(code.unary(operation, operand(1, Fill.ZEROS)));
            case COUNT_LEADING_ZEROS -> countLeadingZeros();
            case COUNT_TRAILING_ZEROS -> countTrailingZeros();
            case BYTE_SWAP, BIT_REVERSE ->
                unsigned(code.shiftRight(code.unary(operation, operand(1, Fill.ANY)), spareBits()));
            case UNSIGNED_ADD_SATURATING -> unsignedSaturating();
            case SIGNED_ADD_SATURATING -> signedSaturating(Operation.ADD);
            case SIGNED_SUBTRACT_SATURATING -> signedSaturating(Operation.SUBTRACT);
            case SIGNED_ADD_OVERFLOW -> overflow(Operation.ADD, Fill.SIGN);
            case UNSIGNED_ADD_OVERFLOW -> overflow(Operation.ADD, Fill.ZEROS);
            case SIGNED_SUBTRACT_OVERFLOW -> overflow(Operation.SUBTRACT, Fill.SIGN);
            case UNSIGNED_SUBTRACT_OVERFLOW -> overflow(Operation.SUBTRACT, Fill.ZEROS);
            case SIGNED_MULTIPLY_OVERFLOW -> overflow(Operation.MULTIPLY, Fill.SIGN);
            case UNSIGNED_MULTIPLY_OVERFLOW -> overflow(Operation.MULTIPLY, Fill.ZEROS);
            default -> NO_REGISTER;
        };
    }

    private int operand(int index, int fill) {
        return code.extend(fill, wide, instruction.register(index));
    }

    private int operandsFill() {
        return commonFill(code, instruction.register(1), instruction.register(2));
    }

    private int spareBits() {
        return wide.scalarBits() - type.scalarBits();
    }

    private int unsigned(int value) {
        return code.truncate(type, value, Fill.ZEROS);
    }

    /** For an operation whose result has a fill if both operands have it. */
    private int exact(int fill) {
        return code.truncate(type, code.binary(operation, operand(1, fill), operand(2, fill)), fill);
    }

    private int bitwise() {
        int fill = operandsFill();
        if (fill == Fill.ANY && operation == Operation.AND && !type.isVector()) {
            int left = freeFills(code, instruction.register(1)) & Fill.ZEROS;
            int right = freeFills(code, instruction.register(2)) & Fill.ZEROS;
            return code.truncate(type, code.and(operand(1, left), operand(2, right)), left | right);
        }
        return exact(fill);
    }

    /** A promise not to wrap keeps the fill of the same name. */
    private int wrapping() {
        return exact(operandsFill() & instruction.flags());
    }

    private int shift(int fill) {
        return code.truncate(type, code.binary(operation, operand(1, fill), operand(2, Fill.ZEROS)), fill);
    }

    /** Sign extension keeps the unsigned order too. */
    private int compare() {
        Predicate predicate = instruction.predicate();
        int fill = predicate.isSigned() || operandsFill() == Fill.SIGN ? Fill.SIGN : Fill.ZEROS;
        return code.compare(predicate, operand(1, fill), operand(2, fill));
    }

    private int countLeadingZeros() {
        int count = code.convert(operation, wide, operand(1, Fill.ZEROS), instruction.flags());
        return unsigned(code.with(Operation.ADD, count, -spareBits()));
    }

    private int countTrailingZeros() {
        int value = operand(1, Fill.ANY);
        if (!instruction.hasFlag(InstructionFlags.ZERO_IS_POISON)) {
            value = code.or(value, code.oneBit(wide, type.scalarBits()));
        }
        return unsigned(code.convert(operation, wide, value, InstructionFlags.ZERO_IS_POISON));
    }

    private int unsignedSaturating() {
        int sum = code.add(operand(1, Fill.ZEROS), operand(2, Fill.ZEROS));
        return unsigned(code.binary(Operation.UNSIGNED_MINIMUM, sum, code.lowBits(wide, type.scalarBits())));
    }

    private int signedSaturating(Operation plain) {
        int exact = code.binary(plain, operand(1, Fill.SIGN), operand(2, Fill.SIGN));
        int largest = code.lowBits(wide, type.scalarBits() - 1);
        int capped = code.binary(Operation.SIGNED_MINIMUM, exact, largest);
        return code.truncate(type, code.binary(Operation.SIGNED_MAXIMUM, capped, code.not(largest)), Fill.SIGN);
    }

    /** It overflowed if the wide result is not the extension of the narrow one, or if that overflowed too. */
    private int overflow(Operation plain, int fill) {
        int left = operand(2, fill);
        int right = operand(3, fill);
        LegalBuilder.Pair outcome = plain == Operation.MULTIPLY && spareBits() < type.scalarBits()
                ? code.pair(operation, left, right)
                : new LegalBuilder.Pair(
                        code.binary(plain, left, right), code.constant(type.withScalar(MachineType.I1), 0));
        int result = code.truncate(type, outcome.first(), Fill.ANY);
        int differs = code.compare(Predicate.NE, code.extend(fill, wide, result), outcome.first());
        return code.both(instruction, result, code.or(differs, outcome.second()));
    }
}
