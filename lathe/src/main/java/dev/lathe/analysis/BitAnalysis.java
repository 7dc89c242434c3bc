package dev.lathe.analysis;

import dev.lathe.ir.Flags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells which bits of integers of up to 64 bits are known, and how many of their top bits repeat the sign.
 *
 * <p>A question looks a few definitions deep, and its answers are kept. They rest on no wrap flag, so they stay true
 * for as long as a register keeps its value; whoever changes one calls {@link #forget}.
 */
public final class BitAnalysis {
    private static final int DEEPEST = 6;
    private static final int MOST_PHI_INPUTS = 8;

    private final RegisterTable registers;
    private @Nullable KnownBits[] answers = new KnownBits[0];

    public BitAnalysis(MachineFunction function) {
        this.registers = function.registers();
    }

    /** Whether anything can be known about values of a type. */
    public static boolean covers(MachineType type) {
        return type.isInteger() && type.scalarBits() <= Long.SIZE;
    }

    public KnownBits known(int register) {
        return known(register, 0);
    }

    public boolean areZero(int register, long bits) {
        return (known(register).zeros() & bits) == bits;
    }

    public void forget(int register) {
        if (register < answers.length) {
            answers[register] = null;
        }
    }

    private KnownBits known(int register, int depth) {
        if (register >= answers.length) {
            answers = Arrays.copyOf(answers, registers.limit() + registers.limit() / 4);
        }
        KnownBits answer = answers[register];
        if (answer != null) {
            return answer;
        }
        MachineType type = registers.type(register);
        if (!covers(type) || !registers.isDefined(register)) {
            return KnownBits.NONE;
        }
        Instruction definition = registers.definition(register);
        if (depth >= DEEPEST && definition.isPlaced()) {
            return KnownBits.NONE;
        }
        // A cycle of phis meets this.
        answers[register] = KnownBits.NONE;
        answer = compute(definition, register, type.scalarBits(), depth + 1);
        answers[register] = answer;
        return answer;
    }

    private KnownBits compute(Instruction definition, int register, int width, int depth) {
        long mask = Bits.mask(width);
        return switch (definition.operation()) {
            case CONSTANT -> KnownBits.of(definition.immediate(1), mask);
            case VECTOR_CONSTANT -> ofLanes(definition, mask);
            case AND, OR, XOR, ADD, SUBTRACT, MULTIPLY, UNSIGNED_DIVIDE, UNSIGNED_REMAINDER, UNSIGNED_MINIMUM ->
                arithmetic(
                        definition.operation(),
                        known(definition.register(1), depth),
                        known(definition.register(2), depth),
                        mask);
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> shift(definition, width, depth);
            case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND -> conversion(definition, mask, depth);
            case ZERO_EXTENDING_LOAD ->
                definition.type(0).isVector()
                        ? KnownBits.NONE
                        : KnownBits.upTo(Bits.mask(definition.access().size() * Byte.SIZE), mask);
            case SELECT -> known(definition.register(2), depth).either(known(definition.register(3), depth));
            case SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MAXIMUM ->
                known(definition.register(1), depth).either(known(definition.register(2), depth));
            case PHI -> ofInputs(definition, depth);
            case COUNT_ONES -> KnownBits.upTo(width, mask);
            case COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS ->
                definition.hasFlag(InstructionFlags.ZERO_IS_POISON) ? KnownBits.NONE : KnownBits.upTo(width, mask);
            case SIGN_BITS -> KnownBits.upTo(Bits.mask(definition.type(1).lanes()), mask);
            default ->
                isBoolean(definition, register) && !registers.type(register).isVector()
                        ? KnownBits.upTo(1, mask)
                        : KnownBits.NONE;
        };
    }

    private static boolean isBoolean(Instruction definition, int register) {
        return switch (definition.operation()) {
            case COMPARE, FLOAT_COMPARE, IS_FLOAT_CLASS -> true;
            case SIGNED_ADD_OVERFLOW,
                    UNSIGNED_ADD_OVERFLOW,
                    SIGNED_SUBTRACT_OVERFLOW,
                    UNSIGNED_SUBTRACT_OVERFLOW,
                    SIGNED_MULTIPLY_OVERFLOW,
                    UNSIGNED_MULTIPLY_OVERFLOW,
                    ADD_WITH_CARRY,
                    SUBTRACT_WITH_BORROW,
                    COMPARE_EXCHANGE -> register == definition.register(1);
            default -> false;
        };
    }

    private static KnownBits ofLanes(Instruction constant, long mask) {
        KnownBits all = KnownBits.of(constant.immediate(1), mask);
        for (int index = 2; index < constant.operandCount(); index++) {
            all = all.either(KnownBits.of(constant.immediate(index), mask));
        }
        return all;
    }

    private KnownBits ofInputs(Instruction phi, int depth) {
        if (phi.operandCount() < 2 || phi.operandCount() > 1 + MOST_PHI_INPUTS) {
            return KnownBits.NONE;
        }
        KnownBits all = known(phi.register(1), depth);
        for (int index = 2; index < phi.operandCount() && (all.zeros() | all.ones()) != 0; index++) {
            all = all.either(known(phi.register(index), depth));
        }
        return all;
    }

    private static KnownBits arithmetic(Operation operation, KnownBits left, KnownBits right, long mask) {
        return switch (operation) {
            case AND -> new KnownBits(left.zeros() | right.zeros(), left.ones() & right.ones());
            case OR -> new KnownBits(left.zeros() & right.zeros(), left.ones() | right.ones());
            case XOR ->
                new KnownBits(
                        (left.zeros() & right.zeros()) | (left.ones() & right.ones()),
                        (left.zeros() & right.ones()) | (left.ones() & right.zeros()));
            case ADD -> left.plus(right, 0, mask);
            case SUBTRACT -> left.plus(right.not(), 1, mask);
            case MULTIPLY -> product(left, right, mask);
            case UNSIGNED_DIVIDE ->
                KnownBits.upTo(Long.divideUnsigned(left.possible(mask), right.ones() == 0 ? 1 : right.ones()), mask);
            default -> {
                long zeros = KnownBits.upTo(left.possible(mask), mask).zeros();
                yield new KnownBits(
                        zeros | KnownBits.upTo(right.possible(mask), mask).zeros(), 0);
            }
        };
    }

    private static KnownBits product(KnownBits left, KnownBits right, long mask) {
        long low = Bits.mask(left.trailingZeros() + right.trailingZeros()) & mask;
        boolean fits = Math.unsignedMultiplyHigh(left.possible(mask), right.possible(mask)) == 0;
        long high = fits
                ? KnownBits.upTo(left.possible(mask) * right.possible(mask), mask)
                        .zeros()
                : 0;
        return new KnownBits(low | high, 0);
    }

    /** An amount that may be out of range gives any value, so nothing is known of it. */
    private KnownBits shift(Instruction shift, int width, int depth) {
        long mask = Bits.mask(width);
        KnownBits amount = known(shift.register(2), depth);
        if (Long.compareUnsigned(amount.possible(mask), width) >= 0) {
            return KnownBits.NONE;
        }
        KnownBits value = known(shift.register(1), depth);
        int least = (int) amount.ones();
        boolean exact = amount.knowsAll(mask);
        return switch (shift.operation()) {
            case SHIFT_LEFT ->
                exact
                        ? new KnownBits(
                                (value.zeros() << least | Bits.mask(least)) & mask, (value.ones() << least) & mask)
                        : new KnownBits(Bits.mask(value.trailingZeros() + least) & mask, 0);
            case LOGICAL_SHIFT_RIGHT ->
                exact
                        ? new KnownBits(~(value.possible(mask) >>> least) & mask, value.ones() >>> least)
                        : KnownBits.upTo(value.possible(mask) >>> least, mask);
            default ->
                exact
                        ? new KnownBits(
                                (Bits.signExtend(value.zeros(), width) >> least) & mask,
                                (Bits.signExtend(value.ones(), width) >> least) & mask)
                        : KnownBits.NONE;
        };
    }

    private KnownBits conversion(Instruction conversion, long mask, int depth) {
        KnownBits source = known(conversion.register(1), depth);
        int width = conversion.type(1).scalarBits();
        return switch (conversion.operation()) {
            case ZERO_EXTEND -> new KnownBits((source.zeros() | ~Bits.mask(width)) & mask, source.ones());
            case SIGN_EXTEND ->
                new KnownBits(
                        Bits.signExtend(source.zeros(), width) & mask, Bits.signExtend(source.ones(), width) & mask);
            default -> new KnownBits(source.zeros() & mask, source.ones() & mask);
        };
    }

    /** How many of the top bits are sure to be equal: at least one. */
    public int signBits(int register) {
        return signBits(register, DEEPEST / 2);
    }

    private int signBits(int register, int depth) {
        MachineType type = registers.type(register);
        if (!covers(type)) {
            return 1;
        }
        int width = type.scalarBits();
        KnownBits known = known(register);
        int leading = Math.max(
                Long.numberOfLeadingZeros(~(known.zeros() << (Long.SIZE - width))),
                Long.numberOfLeadingZeros(~(known.ones() << (Long.SIZE - width))));
        int derived = depth < DEEPEST ? signBitsOf(registers.definition(register), register, width, depth + 1) : 1;
        return Math.clamp(Math.max(leading, derived), 1, width);
    }

    private int signBitsOf(Instruction definition, int register, int width, int depth) {
        return switch (definition.operation()) {
            case SIGN_EXTEND, TRUNCATE ->
                signBits(definition.register(1), depth)
                        + width
                        - definition.type(1).scalarBits();
            case SIGN_EXTENDING_LOAD ->
                definition.type(0).isVector() ? 1 : width - definition.access().size() * Byte.SIZE + 1;
            case ARITHMETIC_SHIFT_RIGHT ->
                hasConstantAmount(definition, width) ? signBits(definition.register(1), depth) + amount(definition) : 1;
            case SHIFT_LEFT ->
                hasConstantAmount(definition, width) ? signBits(definition.register(1), depth) - amount(definition) : 1;
            case AND, OR, XOR, SIGNED_MINIMUM, SIGNED_MAXIMUM -> fewerSignBits(definition, 1, depth);
            case ADD, SUBTRACT -> fewerSignBits(definition, 1, depth) - 1;
            case MULTIPLY ->
                signBits(definition.register(1), depth) + signBits(definition.register(2), depth) - width - 1;
            case SELECT -> fewerSignBits(definition, 2, depth);
            default ->
                isBoolean(definition, register) && registers.type(register).isVector() ? width : 1;
        };
    }

    private int fewerSignBits(Instruction definition, int firstIndex, int depth) {
        int first = signBits(definition.register(firstIndex), depth);
        return first == 1 ? 1 : Math.min(first, signBits(definition.register(firstIndex + 1), depth));
    }

    private boolean hasConstantAmount(Instruction shift, int width) {
        return registers.isConstant(shift.register(2))
                && Long.compareUnsigned(registers.constantValue(shift.register(2)), width) < 0;
    }

    private int amount(Instruction shift) {
        return (int) registers.constantValue(shift.register(2));
    }

    /** Whether the sign bit is clear unless the value is poison. Unlike the rest, this trusts wrap flags. */
    public boolean isNonNegative(int register) {
        return isNonNegative(register, Operand.NO_REGISTER, DEEPEST / 2);
    }

    /** Takes for granted that the phi {@code assumed} is, which is how induction over a loop's trips works. */
    private boolean isNonNegative(int register, int assumed, int depth) {
        MachineType type = registers.type(register);
        if (register == assumed || (covers(type) && areZero(register, 1L << (type.scalarBits() - 1)))) {
            return true;
        }
        Instruction definition = registers.definition(register);
        return depth < DEEPEST
                && switch (definition.operation()) {
                    case ADD, MULTIPLY ->
                        definition.hasFlag(Flags.NO_SIGNED_WRAP) && areNonNegative(definition, assumed, depth + 1);
                    case PHI -> definition.operandCount() == 3 && areNonNegative(definition, register, depth + 1);
                    case SIGN_EXTEND, ARITHMETIC_SHIFT_RIGHT, SIGNED_REMAINDER ->
                        isNonNegative(definition.register(1), assumed, depth + 1);
                    case TRUNCATE ->
                        definition.hasFlag(Flags.NO_SIGNED_WRAP)
                                && isNonNegative(definition.register(1), assumed, depth);
                    default -> false;
                };
    }

    private boolean areNonNegative(Instruction definition, int assumed, int depth) {
        return isNonNegative(definition.register(2), assumed, depth)
                && isNonNegative(definition.register(1), assumed, depth);
    }
}
