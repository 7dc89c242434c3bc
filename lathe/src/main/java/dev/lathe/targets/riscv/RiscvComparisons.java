package dev.lathe.targets.riscv;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import org.jspecify.annotations.Nullable;

/** Selects comparisons. There are no flags: a branch compares two registers, and other users take a 0 or a 1. */
final class RiscvComparisons {
    /** What a branch tests. */
    private record Test(int condition, int left, int right) {}

    private final RiscvSelector selector;
    private final Builder builder;
    private final RegisterTable registers;

    RiscvComparisons(RiscvSelector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        this.registers = builder.function().registers();
    }

    void branch(int condition) {
        Test test = test(condition);
        selector.targetEffect(RiscvOpcodes.BRANCH, immediate(test.condition), use(test.left), use(test.right));
    }

    /** The value that is tied to the result is best a constant, which needs a register of its own anyway. */
    void select(int condition, int ifTrue, int ifFalse) {
        Test test = test(condition);
        boolean exchanges = registers.isLeaf(ifTrue) && !registers.isConstant(ifTrue, 0);
        selector.targetForRoot(
                registers.type(ifTrue).isFloat() ? RiscvOpcodes.FLOAT_MOVE_IF : RiscvOpcodes.MOVE_IF,
                use(exchanges ? ifTrue : ifFalse),
                use(exchanges ? ifFalse : ifTrue),
                immediate(exchanges ? RiscvBranch.inverse(test.condition) : test.condition),
                use(test.left),
                use(test.right));
    }

    private Test test(int condition) {
        Instruction source = registers.definition(condition);
        boolean isAbsorbed = selector.absorbs(condition, source.operation());
        if (source.operation() == Operation.COMPARE && (isAbsorbed || source.isIn(builder.block()))) {
            return integerTest(source.predicate(), source.register(1), source.register(2));
        }
        if (source.operation() == Operation.FLOAT_COMPARE && isAbsorbed && holdsForUnordered(source.predicate())) {
            return new Test(RiscvFormats.EQUAL, ordered(source.predicate().inverse(), source), zero());
        }
        return new Test(RiscvFormats.NOT_EQUAL, selector.wide(condition), zero());
    }

    /** Shifts the bits of a mask that no immediate holds to the top, if it is one bit or the low ones; or else null. */
    private @Nullable Test maskTest(Predicate predicate, int masked) {
        Instruction and = registers.definition(masked);
        if (!selector.absorbs(masked, Operation.AND) || !registers.isConstant(and.register(2))) {
            return null;
        }
        long mask = registers.constantValue(and.register(2));
        boolean isLow = (mask & (mask + 1)) == 0;
        if (mask < 0 || RiscvConstants.fitsImmediate(mask) || !(isLow || Bits.isPowerOfTwo(mask))) {
            return null;
        }
        int top = selector.target(
                RiscvOpcodes.SLLI, MachineType.I64, and.operand(1), immediate(Long.numberOfLeadingZeros(mask)));
        int isSet = isLow ? RiscvFormats.NOT_EQUAL : RiscvFormats.LESS;
        return new Test(predicate == Predicate.NE ? isSet : RiscvBranch.inverse(isSet), top, zero());
    }

    private Test integerTest(Predicate predicate, int first, int second) {
        boolean testsZero = (predicate == Predicate.EQ || predicate == Predicate.NE) && registers.isConstant(second, 0);
        Test ofMask = testsZero ? maskTest(predicate, first) : null;
        if (ofMask != null) {
            return ofMask;
        }
        int left = selector.wide(first);
        if (predicate == Predicate.SGT && registers.isConstant(second, -1)) {
            return new Test(RiscvFormats.NOT_LESS, left, zero());
        }
        if (predicate == Predicate.SLT && registers.isConstant(second, 1)) {
            return new Test(RiscvFormats.NOT_LESS, zero(), left);
        }
        int right = selector.wide(second);
        int less = predicate.isSigned() ? RiscvFormats.LESS : RiscvFormats.BELOW;
        return switch (predicate.unsigned()) {
            case EQ -> new Test(RiscvFormats.EQUAL, left, right);
            case NE -> new Test(RiscvFormats.NOT_EQUAL, left, right);
            case ULT -> new Test(less, left, right);
            case UGE -> new Test(RiscvBranch.inverse(less), left, right);
            case UGT -> new Test(less, /* left= */ right, /* right= */ left);
            default -> new Test(RiscvBranch.inverse(less), /* left= */ right, /* right= */ left);
        };
    }

    /** The 0 or 1 that a comparison gives. */
    int value(Instruction comparison) {
        Predicate predicate = comparison.predicate();
        if (predicate.isFloat()) {
            return comparison.hasFlag(InstructionFlags.PINNED) ? quietValue(comparison) : floatValue(comparison);
        }
        Test test = integerTest(predicate, comparison.register(1), comparison.register(2));
        return switch (test.condition) {
            case RiscvFormats.EQUAL -> make(RiscvOpcodes.SLTIU, difference(test), immediate(1));
            case RiscvFormats.NOT_EQUAL -> make(RiscvOpcodes.SLTU, zero(), use(difference(test)));
            case RiscvFormats.LESS -> withOperand(RiscvOpcodes.SLT, RiscvOpcodes.SLTI, test);
            case RiscvFormats.BELOW -> withOperand(RiscvOpcodes.SLTU, RiscvOpcodes.SLTIU, test);
            case RiscvFormats.NOT_LESS -> not(withOperand(RiscvOpcodes.SLT, RiscvOpcodes.SLTI, test));
            default -> not(withOperand(RiscvOpcodes.SLTU, RiscvOpcodes.SLTIU, test));
        };
    }

    private int floatValue(Instruction comparison) {
        Predicate predicate = comparison.predicate();
        return holdsForUnordered(predicate)
                ? not(ordered(predicate.inverse(), comparison))
                : ordered(predicate, comparison);
    }

    /** Only the test for equality leaves the exception flags alone on a quiet NaN, as a strict comparison must. */
    private int quietValue(Instruction comparison) {
        int flags = selector.target(RiscvOpcodes.FRFLAGS, I32);
        int value = floatValue(comparison);
        selector.targetEffect(RiscvOpcodes.FSFLAGS, use(flags));
        ordered(Predicate.FLOAT_OEQ, comparison);
        return value;
    }

    private int difference(Test test) {
        return registers.isConstant(test.right, 0) ? test.left : withOperand(RiscvOpcodes.XOR, RiscvOpcodes.XORI, test);
    }

    private int withOperand(Opcode ofRegisters, Opcode ofImmediate, Test test) {
        if (registers.isConstant(test.right) && RiscvConstants.fitsImmediate(registers.constantValue(test.right))) {
            return make(ofImmediate, test.left, immediate(registers.constantValue(test.right)));
        }
        return make(ofRegisters, test.left, use(test.right));
    }

    private static boolean holdsForUnordered(Predicate predicate) {
        return predicate.compareTo(Predicate.FLOAT_UNO) >= 0;
    }

    private int ordered(Predicate predicate, Instruction comparison) {
        boolean isSingle = comparison.type(1) == MachineType.F32;
        Opcode equal = isSingle ? RiscvOpcodes.FEQ_S : RiscvOpcodes.FEQ_D;
        Opcode less = isSingle ? RiscvOpcodes.FLT_S : RiscvOpcodes.FLT_D;
        Opcode atMost = isSingle ? RiscvOpcodes.FLE_S : RiscvOpcodes.FLE_D;
        int x = comparison.register(1);
        int y = comparison.register(2);
        return switch (predicate) {
            case FLOAT_OEQ -> make(equal, x, use(y));
            case FLOAT_OLT -> make(less, x, use(y));
            case FLOAT_OGT -> make(less, y, use(x));
            case FLOAT_OLE -> make(atMost, x, use(y));
            case FLOAT_OGE -> make(atMost, y, use(x));
            case FLOAT_ONE -> make(RiscvOpcodes.OR, make(less, x, use(y)), use(make(less, y, use(x))));
            case FLOAT_ORD -> make(RiscvOpcodes.AND, make(equal, x, use(x)), use(make(equal, y, use(y))));
            default -> zero();
        };
    }

    private int not(int truth) {
        return make(RiscvOpcodes.XORI, truth, immediate(1));
    }

    private int make(Opcode opcode, int first, long second) {
        return selector.target(opcode, I32, use(first), second);
    }

    private int zero() {
        return builder.constant(I32, 0);
    }
}
