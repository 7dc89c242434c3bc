package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operation.*;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering;

/** Expands integer division, which the machine lacks, and the operations on 64 bits that it has only for words. */
final class IntegerLowering implements CustomLowering {
    /** Just below 2^32 and 2^64, so that an estimate of a reciprocal is never too large. */
    private static final float BELOW_WORD = 0x1.fffffcp31f;

    private static final float BELOW_TWO_WORDS = 0x1.fffff8p63f;

    private final AmdgpuTarget target;

    IntegerLowering(AmdgpuTarget target) {
        this.target = target;
    }

    @Override
    public Outcome lower(Instruction instruction, Builder builder) {
        Formulas code = new Formulas(target, builder);
        int value = instruction.register(1);
        Operation operation = instruction.operation();
        return Outcome.replacedBy(
                switch (operation) {
                    case UNSIGNED_DIVIDE, UNSIGNED_REMAINDER ->
                        divide(code, value, instruction.register(2), operation == UNSIGNED_DIVIDE);
                    case SIGNED_DIVIDE, SIGNED_REMAINDER ->
                        divideSigned(code, value, instruction.register(2), operation == SIGNED_DIVIDE);
                    case UNSIGNED_MULTIPLY_HIGH -> multiplyHigh(code, value, instruction.register(2));
                    case BIT_REVERSE, BYTE_SWAP ->
                        code.join(code.of(operation, code.high(value)), code.of(operation, code.low(value)));
                    default -> code.widen(count(code, operation, value));
                });
    }

    private static int count(Formulas code, Operation operation, int value) {
        int near = operation == COUNT_LEADING_ZEROS ? code.high(value) : code.low(value);
        int far = operation == COUNT_LEADING_ZEROS ? code.low(value) : code.high(value);
        int inNear = code.of(operation, near);
        int sum = code.of(ADD, inNear, code.of(operation, far));
        return operation == COUNT_ONES ? sum : code.choose(Predicate.EQ, near, code.integer(near, 0), sum, inNear);
    }

    /** Each step is a product of two words plus what fits beside it, which is one instruction. */
    private static int multiplyHigh(Formulas code, int left, int right) {
        int lowest = code.of(UNSIGNED_MULTIPLY_HIGH, code.low(left), code.low(right));
        int first = code.of(ADD, product(code, code.low(left), code.high(right)), code.widen(lowest));
        int second = code.of(ADD, product(code, code.high(left), code.low(right)), code.widen(code.low(first)));
        int top = code.of(ADD, product(code, code.high(left), code.high(right)), code.widen(code.high(first)));
        return code.of(ADD, top, code.widen(code.high(second)));
    }

    private static int product(Formulas code, int left, int right) {
        return code.of(MULTIPLY, code.widen(left), code.widen(right));
    }

    private static int divideSigned(Formulas code, int dividend, int divisor, boolean givesQuotient) {
        int magnitude = divide(code, code.of(ABSOLUTE, dividend), code.of(ABSOLUTE, divisor), givesQuotient);
        int signed = givesQuotient ? code.of(XOR, dividend, divisor) : dividend;
        int sign = code.of(
                ARITHMETIC_SHIFT_RIGHT,
                signed,
                code.integer(signed, code.type(signed).bits() - 1));
        return code.of(SUBTRACT, code.of(XOR, magnitude, sign), sign);
    }

    /** Newton's steps make a float's reciprocal so good that the quotient is at most 2 too small. */
    private static int divide(Formulas code, int dividend, int divisor, boolean givesQuotient) {
        boolean isWide = code.type(divisor) == I64;
        int reciprocal = isWide ? estimateWide(code, divisor) : estimate(code, divisor);
        int negated = code.of(SUBTRACT, code.integer(divisor, 0), divisor);
        for (int step = isWide ? 2 : 1; step > 0; step--) {
            int error = code.of(MULTIPLY, negated, reciprocal);
            reciprocal = code.of(ADD, reciprocal, code.of(UNSIGNED_MULTIPLY_HIGH, reciprocal, error));
        }
        int quotient = code.of(UNSIGNED_MULTIPLY_HIGH, dividend, reciprocal);
        int remainder = code.of(SUBTRACT, dividend, code.of(MULTIPLY, quotient, divisor));
        for (int step = 0; step < 2; step++) {
            int larger = code.of(ADD, quotient, code.integer(quotient, 1));
            quotient = code.choose(Predicate.UGE, remainder, divisor, larger, quotient);
            // A difference that wraps around is the larger of the two.
            int smaller = code.of(SUBTRACT, remainder, divisor);
            remainder = isWide
                    ? code.choose(Predicate.UGE, remainder, divisor, smaller, remainder)
                    : code.of(UNSIGNED_MINIMUM, remainder, smaller);
        }
        return givesQuotient ? quotient : remainder;
    }

    private static int estimate(Formulas code, int divisor) {
        int reciprocal = code.intrinsic("rcp", code.convert(UNSIGNED_TO_FLOAT, F32, divisor));
        return code.convert(FLOAT_TO_UNSIGNED, I32, code.times(reciprocal, BELOW_WORD));
    }

    private static int estimateWide(Formulas code, int divisor) {
        int high = code.convert(UNSIGNED_TO_FLOAT, F32, code.high(divisor));
        int whole = code.fused(high, code.real(high, 0x1p32), code.convert(UNSIGNED_TO_FLOAT, F32, code.low(divisor)));
        return code.toWords(code.times(code.intrinsic("rcp", whole), BELOW_TWO_WORDS), FLOAT_TO_UNSIGNED);
    }
}
