package dev.lathe.mir;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.support.Bits;

/**
 * Folds integer constants and identities for the {@link Builder}. Each method gives an existing register, a leaf, or
 * {@link Operand#NO_REGISTER} when there is nothing to fold.
 */
public final class Folder {
    private final Builder builder;
    private final RegisterTable registers;

    public Folder(Builder builder, RegisterTable registers) {
        this.builder = builder;
        this.registers = registers;
    }

    public int unary(Operation operation, MachineType type, int value) {
        MachineType from = registers.type(value);
        if (from == type && isReinterpretation(operation)) {
            return value;
        }
        if (!registers.isConstant(value)) {
            return NO_REGISTER;
        }
        long bits = registers.constantValue(value);
        return switch (operation) {
            case TRUNCATE, SIGN_EXTEND, ANY_EXTEND, SPLAT, FREEZE -> builder.constant(type, bits);
            case BITCAST ->
                from.scalarBits() == type.scalarBits() || bits == 0 || bits == -1
                        ? builder.constant(type, bits)
                        : NO_REGISTER;
            default ->
                from.scalarBits() <= Long.SIZE ? unaryConstant(operation, type, bits, from.scalarBits()) : NO_REGISTER;
        };
    }

    private static boolean isReinterpretation(Operation operation) {
        return switch (operation) {
            case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND, BITCAST -> true;
            default -> false;
        };
    }

    private int unaryConstant(Operation operation, MachineType type, long bits, int width) {
        long unsigned = Bits.zeroExtend(bits, width);
        int unused = Long.SIZE - width;
        return switch (operation) {
            case ZERO_EXTEND -> unsigned >= 0 ? builder.constant(type, unsigned) : NO_REGISTER;
            case ABSOLUTE -> builder.constant(type, Math.abs(bits));
            case COUNT_ONES -> builder.constant(type, Long.bitCount(unsigned));
            case COUNT_LEADING_ZEROS -> builder.constant(type, Long.numberOfLeadingZeros(unsigned) - unused);
            case COUNT_TRAILING_ZEROS -> builder.constant(type, Math.min(Long.numberOfTrailingZeros(bits), width));
            case BYTE_SWAP -> builder.constant(type, Long.reverseBytes(bits) >> unused);
            case BIT_REVERSE -> builder.constant(type, Long.reverse(bits) >> unused);
            default -> NO_REGISTER;
        };
    }

    public int binary(Operation operation, int left, int right) {
        MachineType type = registers.type(left);
        if (type.isFloat()) {
            return NO_REGISTER;
        }
        if (!registers.isConstant(right)) {
            return left == right ? withItself(operation, left) : NO_REGISTER;
        }
        long value = registers.constantValue(right);
        if (registers.isConstant(left) && type.scalarBits() <= Long.SIZE) {
            return ofConstants(operation, type, registers.constantValue(left), value);
        }
        if (registers.isLeaf(left)
                && (operation == Operation.POINTER_ADD || operation == Operation.ADD)
                && value != 0) {
            return displaced(registers.definition(left), value);
        }
        return identity(operation, left, right, value);
    }

    private int withItself(Operation operation, int value) {
        return switch (operation) {
            case SUBTRACT, XOR -> builder.constant(registers.type(value), 0);
            case AND, OR, SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MINIMUM, UNSIGNED_MAXIMUM -> value;
            default -> NO_REGISTER;
        };
    }

    private int displaced(Instruction leaf, long bytes) {
        return switch (leaf.operation()) {
            case SYMBOL_ADDRESS -> builder.symbolAddress(leaf.type(0), leaf.symbol(1), leaf.immediate(2) + bytes);
            case FRAME_ADDRESS -> builder.frameAddress(leaf.type(0), leaf.frameObject(1), leaf.immediate(2) + bytes);
            default -> NO_REGISTER;
        };
    }

    private static int identity(Operation operation, int left, int right, long value) {
        if (value == 0) {
            return switch (operation) {
                case ADD,
                        POINTER_ADD,
                        SUBTRACT,
                        OR,
                        XOR,
                        SHIFT_LEFT,
                        LOGICAL_SHIFT_RIGHT,
                        ARITHMETIC_SHIFT_RIGHT,
                        ROTATE_LEFT,
                        ROTATE_RIGHT -> left;
                case AND, MULTIPLY, SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH -> right;
                default -> NO_REGISTER;
            };
        }
        return switch (operation) {
            case MULTIPLY, SIGNED_DIVIDE, UNSIGNED_DIVIDE -> value == 1 ? left : NO_REGISTER;
            case AND -> value == -1 ? left : NO_REGISTER;
            case OR -> value == -1 ? right : NO_REGISTER;
            default -> NO_REGISTER;
        };
    }

    private int ofConstants(Operation operation, MachineType type, long left, long right) {
        return switch (operation) {
            case ADD, POINTER_ADD -> builder.constant(type, left + right);
            case SUBTRACT -> builder.constant(type, left - right);
            case MULTIPLY -> builder.constant(type, left * right);
            case AND -> builder.constant(type, left & right);
            case OR -> builder.constant(type, left | right);
            case XOR -> builder.constant(type, left ^ right);
            case SIGNED_MINIMUM -> builder.constant(type, Math.min(left, right));
            case SIGNED_MAXIMUM -> builder.constant(type, Math.max(left, right));
            case UNSIGNED_MINIMUM -> builder.constant(type, Long.compareUnsigned(left, right) < 0 ? left : right);
            case UNSIGNED_MAXIMUM -> builder.constant(type, Long.compareUnsigned(left, right) < 0 ? right : left);
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> shift(operation, type, left, right);
            default -> right == 0 ? NO_REGISTER : divide(operation, type, left, right);
        };
    }

    /** A shift past the width is poison, which any value refines; this gives what shifting bit by bit would. */
    private int shift(Operation operation, MachineType type, long value, long amount) {
        int width = type.scalarBits();
        boolean pastWidth = Long.compareUnsigned(amount, width) >= 0;
        if (operation == Operation.ARITHMETIC_SHIFT_RIGHT) {
            return builder.constant(type, value >> (pastWidth ? Long.SIZE - 1 : amount));
        }
        long shifted = operation == Operation.SHIFT_LEFT ? value << amount : Bits.zeroExtend(value, width) >>> amount;
        return builder.constant(type, pastWidth ? 0 : shifted);
    }

    private int divide(Operation operation, MachineType type, long left, long right) {
        long dividend = Bits.zeroExtend(left, type.scalarBits());
        long divisor = Bits.zeroExtend(right, type.scalarBits());
        return switch (operation) {
            case SIGNED_DIVIDE -> builder.constant(type, left / right);
            case SIGNED_REMAINDER -> builder.constant(type, left % right);
            case UNSIGNED_DIVIDE -> builder.constant(type, Long.divideUnsigned(dividend, divisor));
            case UNSIGNED_REMAINDER -> builder.constant(type, Long.remainderUnsigned(dividend, divisor));
            default -> NO_REGISTER;
        };
    }

    public int compare(MachineType type, Predicate predicate, int left, int right) {
        if (predicate.isFloat()) {
            boolean trivial = predicate == Predicate.FLOAT_TRUE || predicate == Predicate.FLOAT_FALSE;
            return trivial ? builder.truth(type, predicate == Predicate.FLOAT_TRUE) : NO_REGISTER;
        }
        if (left == right) {
            return builder.truth(type, predicate.holdsFor(0));
        }
        if (!registers.isConstant(left) || !registers.isConstant(right)) {
            return NO_REGISTER;
        }
        // Sign extension keeps the unsigned order too, so the width does not matter.
        long first = registers.constantValue(left);
        long second = registers.constantValue(right);
        int order = predicate.isSigned() ? Long.compare(first, second) : Long.compareUnsigned(first, second);
        return builder.truth(type, predicate.holdsFor(order));
    }
}
