package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.x86.X86Opcodes.BT32rr;
import static dev.lathe.targets.x86.X86Opcodes.BT64ri;
import static dev.lathe.targets.x86.X86Opcodes.BT64rr;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.transform.RuleSet;
import java.util.List;

/**
 * Puts a boolean into the condition flags, for the instruction that is built next. The comparison that made the boolean
 * is repeated there, so flags never have to outlive the instruction after their producer.
 */
final class X86Comparisons {
    private static final X86Widths COMPARE =
            new X86Widths(X86Opcodes.CMP8rr, X86Opcodes.CMP16rr, X86Opcodes.CMP32rr, X86Opcodes.CMP64rr);
    private static final X86Widths COMPARE_IMMEDIATE =
            new X86Widths(X86Opcodes.CMP8ri, X86Opcodes.CMP16ri, X86Opcodes.CMP32ri, X86Opcodes.CMP64ri);
    private static final X86Widths COMPARE_MEMORY =
            new X86Widths(X86Opcodes.CMP8mi, X86Opcodes.CMP16mi, X86Opcodes.CMP32mi, X86Opcodes.CMP64mi);
    private static final X86Widths TEST =
            new X86Widths(X86Opcodes.TEST8rr, X86Opcodes.TEST16rr, X86Opcodes.TEST32rr, X86Opcodes.TEST64rr);

    /** What {@code cmpps} and its kind test, by their immediate. */
    private static final List<Predicate> MASK_PREDICATES = List.of(
            Predicate.FLOAT_OEQ,
            Predicate.FLOAT_OLT,
            Predicate.FLOAT_OLE,
            Predicate.FLOAT_UNO,
            Predicate.FLOAT_UNE,
            Predicate.FLOAT_UGE,
            Predicate.FLOAT_UGT,
            Predicate.FLOAT_ORD);

    private final X86Selector selector;
    private final RegisterTable registers;

    X86Comparisons(X86Selector selector, RegisterTable registers) {
        this.selector = selector;
        this.registers = registers;
    }

    /** Emits what sets the flags, and gives the condition that then holds exactly if the boolean is true. */
    int test(int bool) {
        Instruction definition = registers.definition(bool);
        if (definition.operation() == Operation.XOR
                && registers.isConstant(definition.register(2), 1)
                && isComparison(definition.source(1))) {
            return X86Condition.inverse(compare(definition.source(1)));
        }
        return isComparison(definition) ? compare(definition) : testZero(bool, Predicate.NE, registers.hasOneUse(bool));
    }

    private static boolean isComparison(Instruction instruction) {
        Operation operation = instruction.operation();
        return (operation == Operation.COMPARE || operation == Operation.FLOAT_COMPARE)
                && !instruction.hasSideEffects();
    }

    /** As {@link #test}, for a comparison's result. */
    int compare(Instruction comparison) {
        Predicate predicate = comparison.predicate();
        int left = comparison.register(1);
        int right = comparison.register(2);
        if (predicate.isFloat()) {
            return compareFloats(predicate, left, right);
        }
        boolean isLastUse = comparison == selector.root() || registers.hasOneUse(comparison.result());
        if (registers.isConstant(right) && Bits.fitsSigned(registers.constantValue(right), Integer.SIZE)) {
            return compareWith(predicate, left, registers.constantValue(right), isLastUse);
        }
        selector.targetEffect(COMPARE.of(registers.type(left)), use(left), use(right));
        return conditionOf(predicate);
    }

    private int compareWith(Predicate predicate, int left, long value, boolean isLastUse) {
        boolean againstZero = value == 0 && (predicate.isEquality() || predicate.isSigned());
        if (againstZero) {
            return testZero(left, predicate, isLastUse);
        } else if (value == -1 && predicate == Predicate.SGT) {
            return testZero(left, Predicate.SGE, isLastUse);
        } else if (value == 1 && predicate == Predicate.SLT) {
            return testZero(left, Predicate.SLE, isLastUse);
        }
        selector.targetEffect(COMPARE_IMMEDIATE.of(registers.type(left)), use(left), immediate(value));
        return conditionOf(predicate);
    }

    private int testZero(int value, Predicate predicate, boolean isLastUse) {
        Instruction definition = registers.definition(value);
        MachineType type = registers.type(value);
        if (predicate.isEquality() && definition.operation() == Operation.AND && registers.hasOneUse(value)) {
            int ifAnySet = testBits(definition.register(1), definition.register(2), type);
            return predicate == Predicate.NE ? ifAnySet : X86Condition.inverse(ifAnySet);
        }
        if (isLastUse && selector.absorbs(value, Operation.LOAD) && selector.isWhole(definition)) {
            selector.targetEffect(
                    COMPARE_MEMORY.of(type), RuleSet.joined(selector.memory(definition), new long[] {immediate(0)}));
        } else {
            selector.targetEffect(TEST.of(type), use(value), use(value));
        }
        // These two ask only for the sign, which earlier arithmetic may have left in the flags already.
        return switch (predicate) {
            case SLT -> X86Condition.SIGN;
            case SGE -> X86Condition.NO_SIGN;
            default -> conditionOf(predicate);
        };
    }

    /** Gives the condition for "some bit is set in both". */
    private int testBits(int value, int mask, MachineType type) {
        Instruction shifted = registers.definition(value);
        if (registers.isConstant(mask, 1)
                && shifted.operation() == Operation.LOGICAL_SHIFT_RIGHT
                && !registers.isConstant(shifted.register(2))) {
            return testBit(shifted.register(1), shifted.register(2), type);
        } else if (isSingleBit(mask)) {
            return testBit(value, registers.definition(mask).register(2), type);
        } else if (isSingleBit(value)) {
            return testBit(mask, shifted.register(2), type);
        } else if (registers.isConstant(mask)) {
            return testMask(value, mask, type);
        }
        selector.targetEffect(TEST.of(type), use(value), use(mask));
        return X86Condition.NOT_EQUAL;
    }

    private boolean isSingleBit(int mask) {
        Instruction shift = registers.definition(mask);
        return shift.operation() == Operation.SHIFT_LEFT
                && registers.isConstant(shift.register(1), 1)
                && registers.hasOneUse(mask);
    }

    private int testBit(int value, int position, MachineType type) {
        selector.targetEffect(
                type == MachineType.I64 ? BT64rr : BT32rr, use(value), use(selector.shiftAmount(position, type)));
        return X86Condition.BELOW;
    }

    private int testMask(int value, int mask, MachineType type) {
        long bits = Bits.zeroExtend(registers.constantValue(mask), type.bits());
        if (Bits.fitsUnsigned(bits, Byte.SIZE)) {
            selector.targetEffect(X86Opcodes.TEST8ri, use(value), immediate((byte) bits));
        } else if (type == MachineType.I16 && selector.absorbs(value, Operation.LOAD)) {
            selector.targetEffect(X86Opcodes.TEST16ri, use(value), immediate((short) bits));
        } else if (Bits.fitsUnsigned(bits, Integer.SIZE)) {
            selector.targetEffect(X86Opcodes.TEST32ri, use(value), immediate(Bits.signExtend(bits, Integer.SIZE)));
        } else if (Bits.fitsSigned(bits, Integer.SIZE)) {
            selector.targetEffect(X86Opcodes.TEST64ri, use(value), immediate(bits));
        } else if (Bits.isPowerOfTwo(bits)) {
            selector.targetEffect(BT64ri, use(value), immediate(Long.numberOfTrailingZeros(bits)));
            return X86Condition.BELOW;
        } else {
            selector.targetEffect(X86Opcodes.TEST64rr, use(value), use(mask));
        }
        return X86Condition.NOT_EQUAL;
    }

    /** An unordered outcome sets the flags as "less and equal", so only tests for "greater" can leave it out. */
    private int compareFloats(Predicate predicate, int left, int right) {
        return switch (predicate) {
            case FLOAT_OLT, FLOAT_OLE, FLOAT_UGT, FLOAT_UGE -> compareInOrder(predicate.swapped(), right, left);
            default -> compareInOrder(predicate, left, right);
        };
    }

    private int compareInOrder(Predicate predicate, int first, int second) {
        MachineType type = registers.type(first);
        if (type == MachineType.F80) {
            selector.x87.compare(first, second);
        } else {
            selector.targetEffect(
                    type == MachineType.F32 ? X86Opcodes.UCOMISSrr : X86Opcodes.UCOMISDrr, use(first), use(second));
        }
        return conditionOf(predicate);
    }

    private static int conditionOf(Predicate predicate) {
        return switch (predicate) {
            case EQ, FLOAT_UEQ -> X86Condition.EQUAL;
            case NE, FLOAT_ONE -> X86Condition.NOT_EQUAL;
            case UGT, FLOAT_OGT -> X86Condition.ABOVE;
            case UGE, FLOAT_OGE -> X86Condition.ABOVE_OR_EQUAL;
            case ULT, FLOAT_ULT -> X86Condition.BELOW;
            case ULE, FLOAT_ULE -> X86Condition.BELOW_OR_EQUAL;
            case SGT -> X86Condition.GREATER;
            case SGE -> X86Condition.GREATER_OR_EQUAL;
            case SLT -> X86Condition.LESS;
            case SLE -> X86Condition.LESS_OR_EQUAL;
            case FLOAT_ORD -> X86Condition.NO_PARITY;
            case FLOAT_UNO -> X86Condition.PARITY;
            case FLOAT_OEQ -> X86Condition.EQUAL_AND_NO_PARITY;
            case FLOAT_UNE -> X86Condition.NOT_EQUAL_OR_PARITY;
            default -> throw new IllegalStateException("no condition tests " + predicate);
        };
    }

    /** A comparison of floats whose result is a mask in a vector register. */
    int floatMask(MachineType type, int left, int right, long predicateOrdinal) {
        Predicate predicate = Predicate.ofOrdinal((int) predicateOrdinal);
        int code = MASK_PREDICATES.indexOf(predicate);
        if (code >= 0) {
            MachineType compared = registers.type(left);
            Opcode single = compared.isVector() ? X86Opcodes.CMPPSrri : X86Opcodes.CMPSSrri;
            Opcode twice = compared.isVector() ? X86Opcodes.CMPPDrri : X86Opcodes.CMPSDrri;
            return selector.target(
                    compared.scalar() == MachineType.F32 ? single : twice,
                    type,
                    use(left),
                    use(right),
                    immediate(code));
        } else if (MASK_PREDICATES.contains(predicate.swapped())) {
            return floatMask(
                    type,
                    /* left= */ right,
                    /* right= */ left,
                    predicate.swapped().ordinal());
        }
        boolean differs = predicate == Predicate.FLOAT_ONE;
        int order = floatMask(type, left, right, (differs ? Predicate.FLOAT_ORD : Predicate.FLOAT_UNO).ordinal());
        int equality = floatMask(type, left, right, (differs ? Predicate.FLOAT_UNE : Predicate.FLOAT_OEQ).ordinal());
        return selector.target(differs ? X86Opcodes.ANDPSrr : X86Opcodes.ORPSrr, type, use(order), use(equality));
    }

    /** The boolean for a condition that the flags hold. */
    int materialize(int condition) {
        if (condition == X86Condition.EQUAL_AND_NO_PARITY) {
            return combine(X86Opcodes.AND8rr, X86Condition.EQUAL, X86Condition.NO_PARITY);
        } else if (condition == X86Condition.NOT_EQUAL_OR_PARITY) {
            return combine(X86Opcodes.OR8rr, X86Condition.NOT_EQUAL, X86Condition.PARITY);
        }
        return selector.target(X86Opcodes.SETCCr, MachineType.I8, immediate(condition));
    }

    private int combine(Opcode opcode, int first, int second) {
        return selector.target(opcode, MachineType.I8, use(materialize(first)), use(materialize(second)));
    }

    /** Chooses between two integers by a condition that the flags hold. */
    int choose(int condition, int ifTrue, int ifFalse) {
        if (condition == X86Condition.EQUAL_AND_NO_PARITY) {
            return choose(X86Condition.NOT_EQUAL_OR_PARITY, /* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue);
        } else if (condition == X86Condition.NOT_EQUAL_OR_PARITY) {
            return choose(X86Condition.PARITY, ifTrue, choose(X86Condition.NOT_EQUAL, ifTrue, ifFalse));
        }
        // The tied operand is overwritten, so it should be the one that nothing else needs.
        boolean exchanges = isDisposable(ifTrue) && !isDisposable(ifFalse);
        MachineType type = registers.type(ifTrue);
        Opcode move = type == MachineType.I64 ? X86Opcodes.CMOV64rr : X86Opcodes.CMOV32rr;
        return exchanges
                ? selector.target(move, type, use(ifTrue), use(ifFalse), immediate(X86Condition.inverse(condition)))
                : selector.target(move, type, use(ifFalse), use(ifTrue), immediate(condition));
    }

    private boolean isDisposable(int value) {
        return registers.isLeaf(value)
                || (registers.useCount(value) <= 1
                        && registers.definition(value).operation() != Operation.LOAD);
    }
}
