package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.Arrays;
import java.util.Objects;

/**
 * Folds the last source of an arithmetic or logical instruction into it: a constant, a shift, or an extension.
 *
 * <pre>
 * %a = sext %i
 * %b = shl %a, 2        =&gt;    %c = ADDXx %p, %i, sxtw #2
 * %c = ADDXr %p, %b
 * </pre>
 */
final class Aarch64Operands {
    private static final int NONE = -1;

    private static final int UXTB = 0;
    private static final int UXTH = 1;
    private static final int UXTW = 2;
    private static final int SIGNED = 4;
    static final int SXTW = SIGNED | UXTW;

    /** Shifts up to this cost nothing on most processors, so several users may each repeat one. */
    private static final int SMALL_SHIFT = 4;

    private final Aarch64Selector selector;
    private final RegisterTable registers;

    Aarch64Operands(Aarch64Selector selector, RegisterTable registers) {
        this.selector = selector;
        this.registers = registers;
    }

    /** The operand for an extension, and a left shift after it. */
    static long extension(int kind, long amount) {
        return immediate((long) kind << 3 | amount);
    }

    /** Whether an addition can take in what defines a value. */
    boolean folds(int value) {
        Instruction definition = registers.definition(value);
        return shiftKind(definition) != NONE || extensionKind(definition) != NONE;
    }

    /** Makes the best form of a row whose last operand is a plain register. */
    Instruction emit(Opcode row, long[] operands) {
        int last = operands.length - 1;
        int value = Operand.register(operands[last]);
        Instruction source = registers.definition(value);
        if (source.operation() == Operation.CONSTANT) {
            return withConstant(row, operands, source.immediate(1));
        }
        if (registers.type(value).bits() != row.operands().get(last).bits()) {
            return selector.emit(row, operands);
        }
        int shift = shiftKind(source);
        long amount = shift == NONE ? 0 : amountOf(source);
        Opcode extended = TABLE.twin(row, EXTENDED);
        Instruction inner = shift == 0 && amount <= SMALL_SHIFT ? source.source(1) : source;
        if (extended != null && extensionKind(inner) != NONE) {
            return withSource(
                    extended,
                    operands,
                    extendedValue(inner),
                    extension(extensionKind(inner), inner == source ? 0 : amount));
        }
        Opcode shifted = Objects.requireNonNull(TABLE.twin(row, SHIFTED));
        long by = (long) shift << 6 | amount;
        return shift != NONE && Aarch64Immediates.fitsLast(shifted, by)
                ? withSource(shifted, operands, source.register(1), immediate(by))
                : selector.emit(row, operands);
    }

    private Instruction withConstant(Opcode row, long[] operands, long value) {
        Opcode opposite = TABLE.twin(row, NEGATED);
        boolean negates = opposite != null && value < 0;
        Opcode plain = negates ? Objects.requireNonNull(opposite) : row;
        long operand = negates ? -value : value;
        Opcode form = TABLE.twin(plain, IMMEDIATE);
        if (form != null && !Aarch64Immediates.fitsLast(form, operand)) {
            form = TABLE.twin(plain, HIGH);
        }
        if (form == null || !Aarch64Immediates.fitsLast(form, operand)) {
            return selector.emit(row, operands);
        }
        operands[operands.length - 1] = selector.root().function().immediate(operand);
        return selector.emit(form, operands);
    }

    private Instruction withSource(Opcode form, long[] operands, int source, long modifier) {
        long[] longer = Arrays.copyOf(operands, operands.length + 1);
        longer[operands.length - 1] = use(source);
        longer[operands.length] = modifier;
        return selector.emit(form, longer);
    }

    private int shiftKind(Instruction shift) {
        int kind = switch (shift.operation()) {
            case SHIFT_LEFT -> 0;
            case LOGICAL_SHIFT_RIGHT -> 1;
            case ARITHMETIC_SHIFT_RIGHT -> 2;
            case ROTATE_LEFT, ROTATE_RIGHT -> 3;
            default -> NONE;
        };
        if (kind == NONE || !registers.isConstant(shift.register(2))) {
            return NONE;
        }
        boolean isFree = kind == 0 && amountOf(shift) <= SMALL_SHIFT;
        return (isFree ? isNear(shift) : selector.canAbsorb(shift)) ? kind : NONE;
    }

    /** A rotation counts to the right. */
    private long amountOf(Instruction shift) {
        long amount = registers.constantValue(shift.register(2));
        return (shift.operation() == Operation.ROTATE_LEFT ? -amount : amount)
                & (shift.type(0).bits() - 1);
    }

    private boolean isNear(Instruction definition) {
        return definition.isIn(selector.root().block());
    }

    private int extensionKind(Instruction extension) {
        if (!isNear(extension)) {
            return NONE;
        }
        return switch (extension.operation()) {
            case ZERO_EXTEND ->
                isNarrowMask(extension.source(1))
                        ? maskKind(extension.source(1))
                        : isCleared(extension.source(1)) ? NONE : UXTW;
            case SIGN_EXTEND -> SXTW;
            case AND -> maskKind(extension);
            case ARITHMETIC_SHIFT_RIGHT -> signKind(extension);
            default -> NONE;
        };
    }

    private boolean isNarrowMask(Instruction definition) {
        return definition.operation() == Operation.AND && isNear(definition) && maskKind(definition) != NONE;
    }

    private int extendedValue(Instruction extension) {
        boolean hasTwoSteps = extension.operation() == Operation.ARITHMETIC_SHIFT_RIGHT
                || (extension.operation() == Operation.ZERO_EXTEND && isNarrowMask(extension.source(1)));
        return hasTwoSteps ? extension.source(1).register(1) : extension.register(1);
    }

    /** Whether the instruction that computes a 32-bit value will clear the upper half, so that extending it is free. */
    static boolean isCleared(Instruction definition) {
        return switch (definition.operation()) {
            case TRUNCATE, PHI, PARAMETERS, CALL, COPY, FREEZE -> false;
            default -> true;
        };
    }

    private int maskKind(Instruction mask) {
        long bits = registers.isConstant(mask.register(2)) ? registers.constantValue(mask.register(2)) : 0;
        return bits == 0xFF ? UXTB : bits == 0xFFFF ? UXTH : bits == 0xFFFF_FFFFL ? UXTW : NONE;
    }

    /** A shift to the left and back extends a sign. */
    private int signKind(Instruction right) {
        Instruction left = right.source(1);
        if (left.operation() != Operation.SHIFT_LEFT
                || left.register(2) != right.register(2)
                || !registers.isConstant(right.register(2))) {
            return NONE;
        }
        long kept = right.type(0).bits() - registers.constantValue(right.register(2));
        boolean isWord = kept == Integer.SIZE && right.type(0) != I32;
        return kept == Byte.SIZE ? SIGNED | UXTB : kept == Short.SIZE ? SIGNED | UXTH : isWord ? SXTW : NONE;
    }
}
