package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.target.Legality;

/**
 * The arithmetic, comparisons and conversions of {@code fp128}, for a machine whose libgcc has no routines for them.
 */
final class SoftQuads extends QuadParts {
    /** How far a sum's operands are raised, to make room for the bits that decide its rounding. */
    private static final int GUARD_BITS = 8;

    private static final int QUOTIENT_BITS = 120;

    SoftQuads(LegalBuilder code) {
        super(code);
    }

    /** A machine whose {@code long double} is a {@code double} has no use for those routines. */
    static boolean isNeededFor(MachineType type, Legality legality) {
        return type == MachineType.F128 && legality.longDoubleType() == MachineType.F64;
    }

    /** Gives no register for an operation that only the maths library could do. */
    int compute(Instruction instruction) {
        return switch (instruction.operation()) {
            case FLOAT_ADD -> sum(instruction.register(1), instruction.register(2));
            case FLOAT_SUBTRACT ->
                sum(instruction.register(1), code.unary(Operation.FLOAT_NEGATE, instruction.register(2)));
            case FLOAT_MULTIPLY -> product(instruction.register(1), instruction.register(2));
            case FLOAT_DIVIDE -> quotient(instruction.register(1), instruction.register(2));
            case FLOAT_COMPARE -> compare(instruction.predicate(), instruction.register(1), instruction.register(2));
            default -> new QuadMath(code).compute(instruction);
        };
    }

    /** Between {@code fp128} and a {@code float}, a {@code double} or an integer of at most 128 bits. */
    int convert(Operation operation, MachineType to, int value) {
        if (!to.isFloat()) {
            return new SoftConversions(code).toWideInteger(to, value);
        }
        if (code.type(value).isFloat()) {
            int rounded = code.select(isInfinite(value), infinity(to), rounded(to, scaled(value)));
            return signed(to, isNegative(value), code.select(isNotANumber(value), quietNan(to), rounded));
        }
        boolean isSigned = operation == Operation.SIGNED_TO_FLOAT;
        int magnitude = code.zeroExtend(WIDE, isSigned ? code.unary(Operation.ABSOLUTE, value) : value);
        int isNegative = isSigned ? code.isNegative(value) : code.constant(MachineType.I1, 0);
        return signed(to, isNegative, rounded(to, new Scaled(magnitude, word(0))));
    }

    private int sum(int left, int right) {
        int swaps = code.compare(Predicate.ULT, magnitude(left), magnitude(right));
        int large = code.select(swaps, right, left);
        int differ = code.xor(isNegative(left), isNegative(right));
        Scaled total = sum(guarded(large), guarded(code.select(swaps, left, right)), differ);
        int cancels = code.and(differ, code.compare(Predicate.EQ, magnitude(left), magnitude(right)));
        return result(
                code.and(isNegative(large), code.not(cancels)),
                total,
                isInfinite(large),
                code.or(isNotANumber(large), code.and(isInfinite(large), cancels)));
    }

    private Scaled guarded(int value) {
        Scaled plain = scaled(value);
        return new Scaled(
                code.shiftLeft(plain.significand(), GUARD_BITS),
                code.with(Operation.ADD, plain.exponent(), -GUARD_BITS));
    }

    private int product(int left, int right) {
        Scaled first = normalized(scaled(left));
        Scaled second = normalized(scaled(right));
        LegalBuilder.Pair exact =
                code.pair(Operation.UNSIGNED_MULTIPLY_WIDE, first.significand(), second.significand());
        int exponent = code.with(Operation.ADD, code.add(first.exponent(), second.exponent()), WIDE.bits());
        int isInfinite = code.or(isInfinite(left), isInfinite(right));
        return result(
                code.xor(isNegative(left), isNegative(right)),
                new Scaled(withSticky(exact.second(), exact.first()), exponent),
                isInfinite,
                code.or(areUnordered(left, right), code.and(isInfinite, code.or(isZero(left), isZero(right)))));
    }

    private int quotient(int left, int right) {
        Scaled dividend = lowered(normalized(scaled(left)), 1);
        Scaled divisor = lowered(normalized(scaled(right)), 1);
        int digits = divide(dividend.significand(), divisor.significand());
        int exponent =
                code.with(Operation.ADD, code.subtract(dividend.exponent(), divisor.exponent()), 1 - QUOTIENT_BITS);
        int isUndefined = code.or(code.and(isInfinite(left), isInfinite(right)), code.and(isZero(left), isZero(right)));
        return result(
                code.xor(isNegative(left), isNegative(right)),
                new Scaled(code.select(isInfinite(right), code.constant(WIDE, 0), digits), exponent),
                code.or(isInfinite(left), isZero(right)),
                code.or(areUnordered(left, right), isUndefined));
    }

    private int divide(int dividend, int divisor) {
        InlineLoop loop = new InlineLoop(code, 1 - 1f / QUOTIENT_BITS);
        Instruction remainder = loop.variable(dividend);
        Instruction digits = loop.variable(code.constant(WIDE, 0));
        LegalBuilder.Pair step = code.subtractIfPossible(remainder.result(), divisor);
        int rest = code.shiftLeft(step.first(), 1);
        int next = code.or(code.shiftLeft(digits.result(), 1), code.zeroExtend(WIDE, step.second()));
        loop.advance(remainder, rest);
        loop.advance(digits, next);
        loop.repeat(QUOTIENT_BITS);
        return withSticky(next, rest);
    }

    private int compare(Predicate predicate, int left, int right) {
        Predicate ofIntegers = switch (predicate) {
            case FLOAT_OEQ -> Predicate.EQ;
            case FLOAT_ONE -> Predicate.NE;
            case FLOAT_OGT -> Predicate.SGT;
            case FLOAT_OGE -> Predicate.SGE;
            case FLOAT_OLT -> Predicate.SLT;
            case FLOAT_OLE -> Predicate.SLE;
            default -> null;
        };
        if (ofIntegers != null) {
            return code.and(code.compare(ofIntegers, rank(left), rank(right)), code.not(areUnordered(left, right)));
        }
        return switch (predicate) {
            case FLOAT_UNO -> areUnordered(left, right);
            case FLOAT_FALSE -> code.constant(MachineType.I1, 0);
            default -> code.not(compare(predicate.inverse(), left, right));
        };
    }

    /** An integer that is ordered as the floats are, and that is the same for both zeros. */
    private int rank(int value) {
        return code.select(isNegative(value), code.negate(magnitude(value)), magnitude(value));
    }
}
