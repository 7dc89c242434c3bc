package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.target.FlagCondition.inverse;
import static dev.lathe.targets.aarch64.Aarch64Formats.*;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.FlagCondition;

/**
 * Brings a boolean into the flags, right before the instruction that reads them. Comparisons that are joined by {@code
 * and} and {@code or} become a chain of conditional comparisons.
 *
 * <pre>
 * %a = icmp %x, 3, slt            cmp  x, #3
 * %b = icmp %y, %z, eq     =&gt;     ccmp y, z, #0, lt
 * %c = and %a, %b                 (eq)
 * </pre>
 */
final class Aarch64Comparisons {
    private static final int LONGEST_CHAIN = 4;

    private final Aarch64Selector selector;
    private final Builder builder;
    private final RegisterTable registers;

    Aarch64Comparisons(Aarch64Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        registers = builder.function().registers();
    }

    private static boolean isComparison(Instruction definition) {
        return definition.operation() == Operation.COMPARE || definition.operation() == Operation.FLOAT_COMPARE;
    }

    /** Whether a comparison is better made again here than kept in a register. */
    private boolean repeats(Instruction definition) {
        return isComparison(definition)
                && !definition.hasSideEffects()
                && (definition.isIn(builder.block()) || selector.runsAsOftenAsRoot(definition));
    }

    /** Sets the flags, and gives the condition under which a boolean is true. */
    int test(int truth) {
        Instruction definition = registers.definition(truth);
        if (repeats(definition)) {
            return compare(definition);
        } else if (isChain(truth)) {
            return chain(definition);
        } else if (isNegation(definition)) {
            return inverse(test(definition.register(1)));
        } else if (definition.operation() == Operation.AND && registers.isConstant(definition.register(2), 1)) {
            selector.targetEffect(TSTWi, use(definition.register(1)), immediate(1));
        } else {
            selector.targetEffect(CMPWi, use(truth), immediate(0));
        }
        return NE;
    }

    private boolean isNegation(Instruction definition) {
        return definition.operation() == Operation.XOR
                && registers.isConstant(definition.register(2), 1)
                && (isChain(definition.register(1)) || repeats(definition.source(1)));
    }

    /** Whether the root is the only user of a 0 or 1 that comparisons give, so that the flags can stand for it. */
    boolean isTest(int value) {
        Instruction definition = registers.definition(value);
        return isChain(value) || (isComparison(definition) && selector.absorbs(value, definition.operation()));
    }

    private boolean isChain(int value) {
        Instruction definition = registers.definition(value);
        return joins(definition, 1) && selector.canAbsorb(definition);
    }

    boolean joinsComparisons(Instruction logic) {
        return joins(logic, 1);
    }

    private boolean joins(Instruction logic, int length) {
        boolean isLogic = logic.operation() == Operation.AND || logic.operation() == Operation.OR;
        if (!isLogic || length == LONGEST_CHAIN || logic.type(0) != I32) {
            return false;
        }
        int last = lastLink(logic);
        Instruction first = logic.source(3 - last);
        return isLink(logic.source(last)) && (isLink(first) || (joins(first, length + 1) && selector.canAbsorb(first)));
    }

    private boolean isLink(Instruction definition) {
        return isComparison(definition)
                && selector.absorbs(definition.result(), definition.operation())
                && FlagCondition.of(definition.predicate()) != FlagCondition.NONE;
    }

    /** Which operand is compared conditionally. Such a comparison folds less into itself than the first does. */
    private int lastLink(Instruction logic) {
        if (!isLink(logic.source(2))) {
            return 1;
        }
        return isLink(logic.source(1)) && needsPlainForm(logic.source(2)) && !needsPlainForm(logic.source(1)) ? 1 : 2;
    }

    private boolean needsPlainForm(Instruction comparison) {
        int right = comparison.register(2);
        return registers.isConstant(right) && (!isSmall(registers.constantValue(right)) || testsBits(comparison));
    }

    private static boolean isSmall(long value) {
        return value > -32 && value < 32;
    }

    int chain(Instruction logic) {
        int last = lastLink(logic);
        Instruction first = logic.source(3 - last);
        int before = isComparison(first) ? compare(first) : chain(first);
        Instruction comparison = logic.source(last);
        int condition = FlagCondition.of(comparison.predicate());
        if (logic.operation() == Operation.AND) {
            compareIf(before, comparison, inverse(condition));
        } else {
            compareIf(inverse(before), comparison, condition);
        }
        return condition;
    }

    /** If the condition fails, the flags are set so that {@code otherwise} holds. */
    private void compareIf(int condition, Instruction comparison, int otherwise) {
        MachineType type = comparison.type(1);
        long right = use(comparison.register(2));
        Opcode row = type == I32 ? CCMPWr : CCMPXr;
        if (type.isFloat()) {
            row = type == F32 ? FCCMPS : FCCMPD;
        } else if (registers.isConstant(comparison.register(2))
                && isSmall(registers.constantValue(comparison.register(2)))) {
            long value = registers.constantValue(comparison.register(2));
            right = immediate(Math.abs(value));
            row = value < 0 ? type == I32 ? CCMNWi : CCMNXi : type == I32 ? CCMPWi : CCMPXi;
        }
        selector.targetEffect(
                row,
                use(comparison.register(1)),
                right,
                immediate(FlagCondition.satisfyingFlags(otherwise)),
                immediate(condition));
    }

    /** Makes a generic comparison, and gives the condition under which it holds. */
    int compare(Instruction comparison) {
        Predicate predicate = comparison.predicate();
        int left = comparison.register(1);
        int right = comparison.register(2);
        if (predicate.isFloat()) {
            return compareFloats(comparison);
        }
        boolean isWord = registers.type(left) == I32;
        if (testsBits(comparison)) {
            Instruction mask = comparison.source(1);
            boolean exchanges = selector.operands.folds(mask.register(1)) && !registers.isConstant(mask.register(2));
            selector.targetEffect(
                    isWord ? TSTWr : TSTXr,
                    use(mask.register(exchanges ? 2 : 1)),
                    use(mask.register(exchanges ? 1 : 2)));
            return FlagCondition.of(predicate);
        }
        if (registers.isConstant(right)) {
            return compareWithConstant(predicate, left, registers.constantValue(right));
        }
        boolean exchanges = selector.operands.folds(left) && !selector.operands.folds(right);
        selector.targetEffect(isWord ? CMPWr : CMPXr, use(exchanges ? right : left), use(exchanges ? left : right));
        return FlagCondition.of(exchanges ? predicate.swapped() : predicate);
    }

    private boolean testsBits(Instruction comparison) {
        return comparison.predicate().isEquality()
                && registers.isConstant(comparison.register(2), 0)
                && comparison.source(1).operation() == Operation.AND
                && registers.hasOneUse(comparison.register(1))
                && selector.runsAsOftenAsRoot(comparison.source(1));
    }

    /** A bound that no immediate holds may be next to one, and a sign is best asked for as arithmetic would set it. */
    private int compareWithConstant(Predicate predicate, int left, long bound) {
        MachineType type = registers.type(left);
        Opcode row = type == I32 ? CMPWr : CMPXr;
        if ((predicate == Predicate.SLT && bound == 0) || (predicate == Predicate.SGT && bound == -1)) {
            selector.targetEffect(row, use(left), use(builder.constant(type, 0)));
            return bound == 0 ? MI : PL;
        }
        long neighbour = FlagCondition.neighbourOf(predicate, bound);
        boolean moves = !predicate.isEquality() && !isImmediate(bound) && isImmediate(neighbour);
        selector.targetEffect(row, use(left), use(builder.constant(type, moves ? neighbour : bound)));
        return moves ? FlagCondition.againstNeighbour(predicate) : FlagCondition.of(predicate);
    }

    private static boolean isImmediate(long value) {
        return Aarch64Immediates.fitsLast(CMPXi, Math.abs(value)) || Aarch64Immediates.fitsLast(CMPXh, Math.abs(value));
    }

    private int compareFloats(Instruction comparison) {
        boolean isSingle = comparison.type(1) == F32;
        if (registers.isConstant(comparison.register(2), 0)) {
            selector.targetEffect(isSingle ? FCMPSz : FCMPDz, use(comparison.register(1)));
        } else {
            selector.targetEffect(isSingle ? FCMPS : FCMPD, use(comparison.register(1)), use(comparison.register(2)));
        }
        int condition = FlagCondition.of(comparison.predicate());
        if (condition != FlagCondition.NONE) {
            return condition;
        }
        // Unordered operands are made to look equal.
        compareIf(VC, comparison, EQ);
        return comparison.predicate() == Predicate.FLOAT_UEQ ? EQ : NE;
    }

    void branch(int truth) {
        Instruction definition = registers.definition(truth);
        if (repeats(definition)) {
            if (!branchWithoutFlags(definition)) {
                selector.targetEffect(BRANCH, immediate(compare(definition)));
            }
        } else if (isChain(truth) || isNegation(definition)) {
            selector.targetEffect(BRANCH, immediate(test(truth)));
        } else {
            branchOnZero(truth, NE);
        }
    }

    private boolean branchWithoutFlags(Instruction comparison) {
        Predicate predicate = comparison.predicate();
        int left = comparison.register(1);
        boolean asksForSign = (predicate == Predicate.SLT && registers.isConstant(comparison.register(2), 0))
                || (predicate == Predicate.SGT && registers.isConstant(comparison.register(2), -1));
        if (asksForSign) {
            branchOnBit(left, registers.type(left).bits() - 1, predicate == Predicate.SLT ? NE : EQ);
            return true;
        }
        if (!predicate.isEquality()
                || !registers.isConstant(comparison.register(2), 0)
                || (testsBits(comparison) && singleBit(comparison.source(1)) < 0)) {
            return false;
        }
        branchOnZero(left, FlagCondition.of(predicate));
        return true;
    }

    private void branchOnZero(int value, int condition) {
        Instruction definition = registers.definition(value);
        if (singleBit(definition) >= 0 && selector.runsAsOftenAsRoot(definition)) {
            branchOnBit(definition.register(1), singleBit(definition), condition);
        } else {
            selector.targetEffect(
                    registers.type(value) == I32 ? BRANCH_ZERO_W : BRANCH_ZERO_X, use(value), immediate(condition));
        }
    }

    /** The one bit that a mask keeps, or -1. */
    private int singleBit(Instruction mask) {
        if (mask.operation() != Operation.AND || !registers.isConstant(mask.register(2))) {
            return -1;
        }
        long bits = Bits.zeroExtend(
                registers.constantValue(mask.register(2)), mask.type(0).bits());
        return Bits.isPowerOfTwo(bits) ? Long.numberOfTrailingZeros(bits) : -1;
    }

    /** Looks through the shifts that only move the bit. */
    private void branchOnBit(int value, int bit, int condition) {
        Instruction shift = registers.definition(value);
        int direction = switch (shift.operation()) {
            case SHIFT_LEFT -> -1;
            case LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> 1;
            default -> 0;
        };
        if (direction != 0 && registers.isConstant(shift.register(2)) && selector.canAbsorb(shift)) {
            long source = bit + direction * registers.constantValue(shift.register(2));
            if (source >= 0 && source < shift.type(0).bits()) {
                branchOnBit(shift.register(1), (int) source, condition);
                return;
            }
        }
        selector.targetEffect(BRANCH_BIT, use(value), immediate(bit), immediate(condition));
    }
}
