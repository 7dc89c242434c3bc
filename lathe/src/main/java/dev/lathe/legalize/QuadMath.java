package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;

/** Those functions of {@code fp128} that have one right result, for a machine whose maths library lacks them. */
final class QuadMath extends QuadParts {
    private static final FloatFormat FORMAT = FloatFormat.of(MachineType.F128);

    /** Holds a whole product. */
    private static final MachineType DOUBLED = MachineType.integer(2 * WIDE.bits());

    private static final int ROOT_BITS = 120;

    /** More than the distance between any two exponents, even those of products. */
    private static final int FAR = 1 << 20;

    QuadMath(LegalBuilder code) {
        super(code);
    }

    /** Gives no register for any other operation. */
    int compute(Instruction instruction) {
        Operation operation = instruction.operation();
        return switch (operation) {
            case FLOOR, CEILING, ROUND_TO_ZERO, ROUND_AWAY, ROUND_TO_EVEN, ROUND_BY_MODE, ROUND_BY_MODE_QUIETLY ->
                toWholeNumber(operation, instruction.register(1));
            case SQUARE_ROOT -> squareRoot(instruction.register(1));
            case FLOAT_REMAINDER -> remainder(instruction.register(1), instruction.register(2));
            case FUSED_MULTIPLY_ADD ->
                multiplyAdd(instruction.register(1), instruction.register(2), instruction.register(3));
            case MATH ->
                instruction.symbol(1).name().equals("ldexp")
                        ? scale(instruction.register(2), instruction.register(3))
                        : Operand.NO_REGISTER;
            default -> Operand.NO_REGISTER;
        };
    }

    /** From one on, the magnitude is raised and the bits after the point are cleared. Below, it becomes 0 or 1. */
    private int toWholeNumber(Operation rounding, int value) {
        int magnitude = magnitude(value);
        int goesOutward = switch (rounding) {
            case FLOOR -> isNegative(value);
            case CEILING -> code.not(isNegative(value));
            default -> code.constant(MachineType.I1, 0);
        };
        int zero = code.constant(WIDE, 0);
        int one = code.constant(WIDE, FORMAT.powerOfTwo(0));
        int half = code.constant(WIDE, FORMAT.powerOfTwo(-1));
        int reachesOne = switch (rounding) {
            case FLOOR, CEILING, ROUND_TO_ZERO -> code.and(goesOutward, code.not(isZero(value)));
            default -> code.compare(rounding == Operation.ROUND_AWAY ? Predicate.UGE : Predicate.UGT, magnitude, half);
        };

        int places = clamp(code.negate(scaled(value).exponent()), 0, FORMAT.fractionBits());
        int unit = code.binary(Operation.SHIFT_LEFT, code.constant(WIDE, 1), code.zeroExtend(WIDE, places));
        int fraction = code.with(Operation.ADD, unit, -1);
        int raise = switch (rounding) {
            case FLOOR, CEILING, ROUND_TO_ZERO -> code.select(goesOutward, fraction, zero);
            case ROUND_AWAY -> code.shiftRight(unit, 1);
            default -> {
                int isOdd = code.compareWith(Predicate.NE, code.and(magnitude, unit), 0);
                yield code.shiftRight(code.select(isOdd, unit, fraction), 1);
            }
        };
        int large = code.and(code.add(magnitude, raise), code.not(fraction));
        int isSmall = code.compare(Predicate.ULT, magnitude, one);
        return signed(
                MachineType.F128, isNegative(value), code.select(isSmall, code.select(reachesOne, one, zero), large));
    }

    private int clamp(int value, int least, int most) {
        return code.with(Operation.SIGNED_MAXIMUM, code.with(Operation.SIGNED_MINIMUM, value, most), least);
    }

    private int scale(int value, int power) {
        Scaled number = scaled(value);
        int exponent = code.add(number.exponent(), clamp(power, -FAR, FAR));
        return result(
                isNegative(value), new Scaled(number.significand(), exponent), isInfinite(value), isNotANumber(value));
    }

    private int squareRoot(int value) {
        Scaled number = normalized(scaled(value));
        // An odd exponent is raised to an even one, which can be halved.
        int isOdd = code.truncate(MachineType.I1, number.exponent(), Fill.ANY);
        int radicand = code.select(isOdd, code.shiftRight(number.significand(), 1), number.significand());
        int halved = code.with(Operation.ARITHMETIC_SHIFT_RIGHT, code.with(Operation.ADD, number.exponent(), 1), 1);
        Scaled root = new Scaled(rootDigits(radicand), code.with(Operation.ADD, halved, WIDE.bits() / 2 - ROOT_BITS));
        int isUndefined = code.and(isNegative(value), code.not(isZero(value)));
        return result(isNegative(value), root, isInfinite(value), code.or(isNotANumber(value), isUndefined));
    }

    /** As by hand: each round brings down two bits of the radicand, and finds one of the root. */
    private int rootDigits(int radicand) {
        InlineLoop loop = new InlineLoop(code, 1 - 1f / ROOT_BITS);
        Instruction unread = loop.variable(radicand);
        Instruction remainder = loop.variable(code.constant(WIDE, 0));
        Instruction digits = loop.variable(code.constant(WIDE, 0));
        int partial = code.or(code.shiftLeft(remainder.result(), 2), code.shiftRight(unread.result(), WIDE.bits() - 2));
        int trial = code.with(Operation.OR, code.shiftLeft(digits.result(), 2), 1);
        LegalBuilder.Pair step = code.subtractIfPossible(partial, trial);
        int next = code.or(code.shiftLeft(digits.result(), 1), code.zeroExtend(WIDE, step.second()));
        loop.advance(unread, code.shiftLeft(unread.result(), 2));
        loop.advance(remainder, step.first());
        loop.advance(digits, next);
        loop.repeat(ROOT_BITS);
        return withSticky(next, step.first());
    }

    /** Long division, with one round for each place by which the dividend is the larger, and one more. */
    private int remainder(int left, int right) {
        Scaled dividend = lowered(normalized(scaled(left)), 1);
        Scaled divisor = lowered(normalized(scaled(right)), 1);
        int distance = code.subtract(dividend.exponent(), divisor.exponent());

        InlineLoop loop = new InlineLoop(code, 1 - 1f / WIDE.bits());
        Instruction partial = loop.variable(dividend.significand());
        Instruction places = loop.variable(distance);
        int rest =
                code.subtractIfPossible(partial.result(), divisor.significand()).first();
        loop.advance(partial, code.shiftLeft(rest, 1));
        loop.advance(places, code.with(Operation.ADD, places.result(), -1));
        loop.repeatWhile(code.compareWith(Predicate.SGT, places.result(), 0));

        Scaled exact = choose(code.isNegative(distance), dividend, new Scaled(rest, divisor.exponent()));
        int isUndefined = code.or(areUnordered(left, right), code.or(isInfinite(left), isZero(right)));
        return result(isNegative(left), exact, code.constant(MachineType.I1, 0), isUndefined);
    }

    private int multiplyAdd(int left, int right, int addend) {
        int productIsNegative = code.xor(isNegative(left), isNegative(right));
        int differ = code.xor(productIsNegative, isNegative(addend));
        Scaled product = term(wholeProduct(normalized(scaled(left)), normalized(scaled(right))));
        Scaled summand = term(widened(normalized(scaled(addend))));
        int addendLeads = code.compare(Predicate.SLT, product.exponent(), summand.exponent());
        Scaled total = sum(choose(addendLeads, summand, product), choose(addendLeads, product, summand), differ);

        // The sum has the leading term's sign unless the other is larger after all. Terms that cancel leave +0.
        int leaderIsNegative = code.select(addendLeads, isNegative(addend), productIsNegative);
        int cancels = code.and(differ, code.compareWith(Predicate.EQ, total.significand(), 0));
        int sumIsNegative =
                code.and(code.xor(leaderIsNegative, code.isNegative(total.significand())), code.not(cancels));
        Scaled exact = narrowed(new Scaled(code.unary(Operation.ABSOLUTE, total.significand()), total.exponent()));

        int productIsInfinite = code.or(isInfinite(left), isInfinite(right));
        int spoilsInfinity = code.or(code.or(isZero(left), isZero(right)), code.and(isInfinite(addend), differ));
        int hasNan = code.or(areUnordered(left, right), isNotANumber(addend));
        int otherwiseNegative = code.select(isInfinite(addend), isNegative(addend), sumIsNegative);
        return result(
                code.select(productIsInfinite, productIsNegative, otherwiseNegative),
                exact,
                code.or(productIsInfinite, isInfinite(addend)),
                code.or(hasNan, code.and(productIsInfinite, spoilsInfinity)));
    }

    private Scaled wholeProduct(Scaled left, Scaled right) {
        return new Scaled(
                code.multiply(
                        code.zeroExtend(DOUBLED, left.significand()), code.zeroExtend(DOUBLED, right.significand())),
                code.add(left.exponent(), right.exponent()));
    }

    /** Makes room for a sum's carry and sign. A zero gets an exponent so low that the other term leads. */
    private Scaled term(Scaled value) {
        Scaled lower = lowered(value, 2);
        int isZero = code.compareWith(Predicate.EQ, value.significand(), 0);
        return new Scaled(lower.significand(), code.select(isZero, word(-FAR), lower.exponent()));
    }

    private Scaled widened(Scaled value) {
        return new Scaled(
                code.shiftLeft(code.zeroExtend(DOUBLED, value.significand()), WIDE.bits()),
                code.with(Operation.ADD, value.exponent(), -WIDE.bits()));
    }

    private Scaled narrowed(Scaled value) {
        Scaled normal = normalized(value);
        int high = code.anyExtend(WIDE, code.shiftRight(normal.significand(), WIDE.bits()));
        return new Scaled(
                withSticky(high, code.anyExtend(WIDE, normal.significand())),
                code.with(Operation.ADD, normal.exponent(), WIDE.bits()));
    }

    private Scaled choose(int condition, Scaled ifTrue, Scaled ifFalse) {
        return new Scaled(
                code.select(condition, ifTrue.significand(), ifFalse.significand()),
                code.select(condition, ifTrue.exponent(), ifFalse.exponent()));
    }
}
