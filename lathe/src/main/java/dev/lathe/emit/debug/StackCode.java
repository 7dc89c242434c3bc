package dev.lathe.emit.debug;

import dev.lathe.ir.debug.DebugExpression;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DwarfFormat;
import dev.lathe.object.dwarf.DwarfOperation;
import dev.lathe.support.Bits;
import java.util.List;

/** Writes code for DWARF's stack machine, whose numbers are as wide as an address. */
final class StackCode {
    private static final long SIGNED_ENCODING = 5;
    private static final long SIGNED_CHARACTER_ENCODING = 6;

    /** Pushes an operand of an expression with zeros above its bits, and tells whether it could. */
    interface Operands {
        boolean push(long index);
    }

    final DebugBytes bytes = new DebugBytes();
    private final int width;

    StackCode(DwarfFormat format) {
        width = format.addressSize() * Byte.SIZE;
    }

    /** Says that the value is in a register. */
    void register(int number) {
        if (number < DwarfOperation.FAMILY_SIZE) {
            bytes.add(DwarfOperation.REGISTER + number);
        } else {
            bytes.add(DwarfOperation.ANY_REGISTER).addUnsigned(number);
        }
    }

    void pushRegister(int number, long plus) {
        if (number < DwarfOperation.FAMILY_SIZE) {
            bytes.add(DwarfOperation.REGISTER_PLUS + number);
        } else {
            bytes.add(DwarfOperation.ANY_REGISTER_PLUS).addUnsigned(number);
        }
        bytes.addSigned(plus);
    }

    void push(long number) {
        if (number >= 0 && number < DwarfOperation.FAMILY_SIZE) {
            bytes.add(DwarfOperation.LITERAL + (int) number);
        } else if (number >= 0) {
            bytes.add(DwarfOperation.UNSIGNED_CONSTANT).addUnsigned(number);
        } else {
            bytes.add(DwarfOperation.SIGNED_CONSTANT).addSigned(number);
        }
    }

    void apply(int operation, long right) {
        push(right);
        bytes.add(operation);
    }

    /** Makes the bits above the lowest ones zeros, or copies of the sign. */
    void extend(long bits, boolean isSigned) {
        if (bits < width && isSigned) {
            apply(DwarfOperation.SHIFT_LEFT, width - bits);
            apply(DwarfOperation.ARITHMETIC_SHIFT_RIGHT, width - bits);
        } else if (bits < width) {
            apply(DwarfOperation.AND, Bits.mask((int) bits));
        }
    }

    /** Ends a piece of a variable. With no location before it, the piece is nowhere. */
    void endPiece(long bits) {
        if (bits % Byte.SIZE == 0) {
            bytes.add(DwarfOperation.PIECE).addUnsigned(bits / Byte.SIZE);
        } else {
            bytes.add(DwarfOperation.BIT_PIECE).addUnsigned(bits).add(0);
        }
    }

    /** Adds the operations of a {@code DIExpression}, and tells whether it knew them all. */
    boolean addExpression(List<Long> words, Operands operands) {
        int index = 0;
        while (index < words.size()) {
            long operation = words.get(index++);
            int count = DebugExpression.operandCount(operation);
            if (index + count > words.size() || !add(operation, words.subList(index, index + count), operands)) {
                return false;
            }
            index += count;
        }
        return true;
    }

    private boolean add(long operation, List<Long> arguments, Operands operands) {
        switch ((int) operation) {
            case DebugExpression.ARGUMENT -> {
                return operands.push(arguments.getFirst());
            }
            case DebugExpression.CONVERT -> {
                return convert(arguments.get(0), arguments.get(1));
            }
            case DebugExpression.EXTRACT_SIGNED, DebugExpression.EXTRACT_UNSIGNED -> {
                apply(DwarfOperation.LOGICAL_SHIFT_RIGHT, arguments.get(0));
                return convert(arguments.get(1), operation == DebugExpression.EXTRACT_SIGNED ? SIGNED_ENCODING : 0);
            }
            case DwarfOperation.UNSIGNED_CONSTANT, DwarfOperation.SIGNED_CONSTANT -> push(arguments.getFirst());
            case DwarfOperation.PLUS_CONSTANT -> bytes.add((int) operation).addUnsigned(arguments.getFirst());
            case DwarfOperation.DEREFERENCE_SIZE ->
                bytes.add((int) operation).add(arguments.getFirst().intValue());
            case DebugExpression.TAG_OFFSET -> {}
            default -> {
                bytes.add((int) operation);
                return hasNoOperand(operation);
            }
        }
        return true;
    }

    /** The stack has only one type, so a number of another is kept extended to that. */
    private boolean convert(long bits, long encoding) {
        if (bits <= 0 || bits > width) {
            return false;
        }
        extend(bits, encoding == SIGNED_ENCODING || encoding == SIGNED_CHARACTER_ENCODING);
        return true;
    }

    private static boolean hasNoOperand(long operation) {
        int pick = 0x15;
        int branch = 0x28;
        int skip = 0x2f;
        boolean isArithmetic = operation >= DwarfOperation.DUPLICATE
                && operation < DwarfOperation.REGISTER
                && operation != pick
                && operation != branch
                && operation != skip;
        return isArithmetic || operation == DwarfOperation.DEREFERENCE || operation == DwarfOperation.STACK_VALUE;
    }
}
