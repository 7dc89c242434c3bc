package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.FlagCondition;

/**
 * Puts a boolean into the condition flags, for the instruction that is built next. The comparison that made the boolean
 * is repeated there, so flags never have to outlive the instruction after their producer.
 */
final class ArmComparisons {
    private final ArmSelector selector;
    private final RegisterTable registers;

    ArmComparisons(ArmSelector selector, RegisterTable registers) {
        this.selector = selector;
        this.registers = registers;
    }

    /** Emits what sets the flags, and gives the condition that then holds exactly if the boolean is true. */
    int test(int bool) {
        Instruction definition = registers.definition(bool);
        if (definition.operation() == Operation.XOR
                && registers.isConstant(definition.register(2), 1)
                && isRepeatable(definition.register(1))) {
            return FlagCondition.inverse(repeat(definition.source(1)));
        }
        return isRepeatable(bool) ? repeat(definition) : testZero(bool, Predicate.NE);
    }

    private boolean isRepeatable(int bool) {
        Instruction definition = registers.definition(bool);
        return isComparison(definition) ? !definition.hasSideEffects() : selector.carries.canRepeat(bool);
    }

    private static boolean isComparison(Instruction instruction) {
        return instruction.operation() == Operation.COMPARE || instruction.operation() == Operation.FLOAT_COMPARE;
    }

    private int repeat(Instruction definition) {
        return isComparison(definition) ? compare(definition) : selector.carries.repeat(definition);
    }

    /** As {@link #test}, for a comparison's result. */
    int compare(Instruction comparison) {
        Predicate predicate = comparison.predicate();
        int left = comparison.register(1);
        int right = comparison.register(2);
        if (predicate.isFloat()) {
            return compareFloats(predicate, left, right);
        }
        if (registers.isConstant(right)) {
            return compareWith(predicate, left, (int) registers.constantValue(right), right);
        }
        boolean swaps = selector.operands.isShift(left) && !selector.operands.isShift(right);
        emit(ArmOpcodes.CMP, swaps ? right : left, selector.operands.flexible(swaps ? left : right));
        return FlagCondition.of(swaps ? predicate.swapped() : predicate);
    }

    /** As {@link #test}, for whether a value is negative. */
    int sign(int value) {
        return testZero(value, Predicate.SLT);
    }

    private int compareWith(Predicate predicate, int left, int value, int constant) {
        if (value == 0 || (value == -1 && predicate == Predicate.SGT)) {
            return testZero(left, value == 0 ? predicate : Predicate.SGE);
        }
        // A bound that does not fit may have a neighbour that does. Those at which the order wraps around fit.
        int neighbour = (int) FlagCondition.neighbourOf(predicate, value);
        if (!fits(value) && fits(neighbour) && !predicate.isEquality() && value != Integer.MAX_VALUE) {
            emit(ArmOpcodes.CMP, left, selector.operands.flexible(selector.word(neighbour)));
            return FlagCondition.againstNeighbour(predicate);
        }
        emit(ArmOpcodes.CMP, left, selector.operands.flexible(constant));
        return FlagCondition.of(predicate);
    }

    private static boolean fits(int value) {
        return ArmImmediates.fits(value) || ArmImmediates.fits(-value);
    }

    private int testZero(int value, Predicate predicate) {
        Instruction definition = registers.definition(value);
        if (predicate.isEquality() && definition.operation() == Operation.AND && canTest(definition)) {
            boolean swaps =
                    selector.operands.isShift(definition.register(1)) && !registers.isConstant(definition.register(2));
            emit(
                    ArmOpcodes.TST,
                    definition.register(swaps ? 2 : 1),
                    selector.operands.flexible(definition.register(swaps ? 1 : 2)));
        } else {
            emit(ArmOpcodes.CMP, value, ArmOperandMatcher.constant(0));
        }
        // These two ask only for the sign, which earlier arithmetic can leave in the flags.
        return switch (predicate) {
            case SLT -> FlagCondition.NEGATIVE;
            case SGE -> FlagCondition.NOT_NEGATIVE;
            default -> FlagCondition.of(predicate);
        };
    }

    /** A mask that no instruction can hold may still have a row of its own, such as an extension. */
    private boolean canTest(Instruction and) {
        int mask = and.register(2);
        return registers.hasOneUse(and.result())
                && (!registers.isConstant(mask) || ArmImmediates.fits((int) registers.constantValue(mask)));
    }

    private void emit(Opcode opcode, int left, long[] right) {
        selector.targetEffect(opcode, use(left), right[0], right[1], right[2]);
    }

    private int compareFloats(Predicate predicate, int left, int right) {
        boolean isSingle = registers.type(left) == MachineType.F32;
        if (registers.isConstant(right, 0)) {
            selector.targetEffect(isSingle ? ArmOpcodes.VCMPS_ZERO : ArmOpcodes.VCMPD_ZERO, use(left));
        } else {
            selector.targetEffect(isSingle ? ArmOpcodes.VCMPS : ArmOpcodes.VCMPD, use(left), use(right));
        }
        selector.targetEffect(ArmOpcodes.VMRS_FLAGS);
        if (predicate == Predicate.FLOAT_UEQ || predicate == Predicate.FLOAT_ONE) {
            selector.targetEffect(ArmOpcodes.EQUATE_UNORDERED);
            return predicate == Predicate.FLOAT_UEQ ? FlagCondition.EQUAL : FlagCondition.NOT_EQUAL;
        }
        return FlagCondition.of(predicate);
    }
}
