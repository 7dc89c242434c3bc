package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Does some functions of the maths library with plain float arithmetic, where there is no library to call. */
final class InlineMath extends Expansion {
    private static final float REPEAT_PROBABILITY = 0.9f;

    private final FloatFormat format;

    InlineMath(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
        format = FloatFormat.of(type);
    }

    /** Gives no register for any other operation. */
    int expand() {
        if (operation == Operation.FLOAT_REMAINDER) {
            return remainder(operand(1), operand(2));
        }
        return switch (operation == Operation.MATH ? instruction.symbol(1).name() : "") {
            case "ldexp" -> scale(operand(2), operand(3));
            case "powi" -> power(operand(2), operand(3));
            case "lround" -> toInteger(Operation.ROUND_AWAY);
            case "lrint" -> toInteger(Operation.ROUND_BY_MODE);
            default -> NO_REGISTER;
        };
    }

    private int toInteger(Operation rounding) {
        return code.convert(Operation.FLOAT_TO_SIGNED, instruction.type(0), code.unary(rounding, operand(2)));
    }

    private int powerOfTwo(int exponent) {
        return code.constant(type, format.powerOfTwo(exponent));
    }

    private int times(int left, int right) {
        return code.binary(Operation.FLOAT_MULTIPLY, left, right);
    }

    /** Long division. Each subtraction takes at least half of what is left, and so is exact. */
    private int remainder(int dividend, int divisor) {
        int zero = code.constant(type, 0);
        int infinity = powerOfTwo(format.bias() + 1);
        int dividendSize = code.unary(Operation.FLOAT_ABSOLUTE, dividend);
        int divisorSize = code.unary(Operation.FLOAT_ABSOLUTE, divisor);
        int isDefined = code.and(
                code.compare(Predicate.FLOAT_OLT, dividendSize, infinity),
                code.compare(Predicate.FLOAT_OGT, divisorSize, zero));
        int whole = code.select(isDefined, dividendSize, zero);
        int unit = code.select(isDefined, divisorSize, powerOfTwo(0));
        int largestStep = doubleUpTo(unit, whole);

        InlineLoop loop = new InlineLoop(code, REPEAT_PROBABILITY);
        Instruction left = loop.variable(whole);
        Instruction step = loop.variable(largestStep);
        int fits = code.compare(Predicate.FLOAT_OGE, left.result(), step.result());
        int rest =
                code.select(fits, code.binary(Operation.FLOAT_SUBTRACT, left.result(), step.result()), left.result());
        loop.advance(left, rest);
        loop.advance(step, times(step.result(), powerOfTwo(-1)));
        loop.repeatWhile(code.compare(Predicate.FLOAT_OGT, step.result(), unit));
        int notANumber =
                code.constant(type, format.powerOfTwo(format.bias() + 1).setBit(format.fractionBits() - 1));
        return code.select(isDefined, code.binary(Operation.COPY_SIGN, rest, dividend), notANumber);
    }

    private int doubleUpTo(int start, int limit) {
        InlineLoop loop = new InlineLoop(code, REPEAT_PROBABILITY);
        Instruction step = loop.variable(start);
        int doubled = times(step.result(), powerOfTwo(1));
        loop.advance(step, doubled);
        loop.repeatWhile(code.compare(Predicate.FLOAT_OLE, doubled, limit));
        return step.result();
    }

    /**
     * Three factors reach from the least number to the greatest. Those before the last stop a whole significand short
     * of the subnormal range, so that only the last product is rounded.
     */
    private int scale(int value, int exponent) {
        int most = format.bias();
        int least = 1 - format.bias();
        int downward = least + format.precision();
        int scaled = value;
        int rest = exponent;
        for (int round = 0; round < 2; round++) {
            int below = code.select(code.compareWith(Predicate.SLT, rest, least), integer(downward), integer(0));
            int step = code.select(code.compareWith(Predicate.SGT, rest, most), integer(most), below);
            scaled = times(scaled, variablePowerOfTwo(step));
            rest = code.subtract(rest, step);
        }
        int clamped = code.with(Operation.SIGNED_MAXIMUM, code.with(Operation.SIGNED_MINIMUM, rest, most), least);
        return times(scaled, variablePowerOfTwo(clamped));
    }

    private int integer(int value) {
        return code.constant(MachineType.I32, value);
    }

    private int variablePowerOfTwo(int exponent) {
        int biased = code.zeroExtend(type.asInteger(), code.with(Operation.ADD, exponent, format.bias()));
        return code.bitcast(type, code.shiftLeft(biased, format.exponentShift()));
    }

    /** By repeated squaring, in the order that libgcc takes. */
    private int power(int base, int exponent) {
        int one = powerOfTwo(0);
        int count = code.unary(Operation.ABSOLUTE, exponent);
        InlineLoop loop = new InlineLoop(code, REPEAT_PROBABILITY);
        Instruction product = loop.variable(one);
        Instruction square = loop.variable(base);
        Instruction bits = loop.variable(count);
        int isOdd = code.compareWith(Predicate.NE, code.with(Operation.AND, bits.result(), 1), 0);
        int result = code.select(isOdd, times(product.result(), square.result()), product.result());
        int higherBits = code.shiftRight(bits.result(), 1);
        loop.advance(product, result);
        loop.advance(square, times(square.result(), square.result()));
        loop.advance(bits, higherBits);
        loop.repeatWhile(code.compareWith(Predicate.NE, higherBits, 0));
        return code.select(code.isNegative(exponent), code.binary(Operation.FLOAT_DIVIDE, one, result), result);
    }
}
