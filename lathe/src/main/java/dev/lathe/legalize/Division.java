package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.WideIntegers;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Divides scalars that the machine cannot: by a reciprocal if the divisor is known, else by the library up to two
 * words, and beyond that one bit at a time.
 */
final class Division extends Expansion {
    /** The most words at which a constant divisor becomes a product, whose code grows with their square. */
    private static final int RECIPROCAL_WORDS = 4;

    private final boolean isSigned;
    private final boolean wantsRemainder;

    Division(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
        this.isSigned = operation == Operation.SIGNED_DIVIDE || operation == Operation.SIGNED_REMAINDER;
        this.wantsRemainder = operation == Operation.SIGNED_REMAINDER || operation == Operation.UNSIGNED_REMAINDER;
    }

    int expand() {
        int dividend = operand(1);
        int divisor = operand(2);
        Operation divide = isSigned ? Operation.SIGNED_DIVIDE : Operation.UNSIGNED_DIVIDE;
        if (wantsRemainder && code.has(divide, type)) {
            return code.subtract(dividend, code.multiply(code.binary(divide, dividend, divisor), divisor));
        }
        if (type.isVector()) {
            return NO_REGISTER;
        }
        int wordBits = code.legality().wordType().bits();
        int usedBits = Math.max(usedWords(dividend), usedWords(divisor)) * wordBits;
        if (usedBits < type.bits()) {
            // Neither is negative then, so the signed forms are the unsigned ones.
            MachineType narrow = MachineType.integer(usedBits);
            Operation unsigned = wantsRemainder ? Operation.UNSIGNED_REMAINDER : Operation.UNSIGNED_DIVIDE;
            int result = code.binary(unsigned, code.anyExtend(narrow, dividend), code.anyExtend(narrow, divisor));
            return code.zeroExtend(type, result);
        }
        if (type.bits() <= 2 * wordBits && knownMagnitude() == null && code.hasLibrary()) {
            return byLibrary();
        }
        return isSigned ? byMagnitudes(dividend, divisor) : unsigned(dividend, divisor);
    }

    private int usedWords(int value) {
        int[] words = code.values().parts(value);
        int used = words.length;
        while (used > 1 && code.registers().isConstant(words[used - 1], 0)) {
            used--;
        }
        return used;
    }

    /** The library also multiplies, for a machine that cannot. */
    int byLibrary() {
        String verb = switch (operation) {
            case MULTIPLY -> "mul";
            case SIGNED_DIVIDE -> "div";
            case UNSIGNED_DIVIDE -> "udiv";
            case SIGNED_REMAINDER -> "mod";
            case UNSIGNED_REMAINDER -> "umod";
            default -> throw Arithmetic.lacking(instruction, type);
        };
        String name = "__" + verb + RuntimeNames.mode(type) + "3";
        return code.call(name, type, operand(1), operand(2));
    }

    private int byMagnitudes(int dividend, int divisor) {
        int dividendSign = code.signMask(dividend);
        int divisorSign = code.signMask(divisor);
        int result = unsigned(withSign(dividend, dividendSign), withSign(divisor, divisorSign));
        return withSign(result, wantsRemainder ? dividendSign : code.xor(dividendSign, divisorSign));
    }

    private int unsigned(int dividend, int divisor) {
        BigInteger known = knownMagnitude();
        if (known == null) {
            return bitByBit(dividend, divisor);
        }
        int quotient = byReciprocal(dividend, known);
        return wantsRemainder ? code.subtract(dividend, code.multiply(quotient, code.constant(type, known))) : quotient;
    }

    /** The magnitude of a constant divisor of a few words, or null. Those of one word are the optimizer's. */
    private @Nullable BigInteger knownMagnitude() {
        int[] words = code.values().parts(operand(2));
        if (words.length == 1
                || words.length > RECIPROCAL_WORDS
                || !code.context().optimizes()) {
            return null;
        }
        int wordBits = code.legality().wordType().bits();
        BigInteger value = BigInteger.ZERO;
        for (int index = words.length - 1; index >= 0; index--) {
            if (!code.registers().isConstant(words[index])) {
                return null;
            }
            BigInteger word = BigInteger.valueOf(code.registers().constantValue(words[index]));
            value = value.shiftLeft(wordBits).or(WideIntegers.zeroExtend(word, wordBits));
        }
        BigInteger magnitude =
                isSigned ? WideIntegers.signExtend(value, type.bits()).abs() : value;
        return magnitude.signum() == 0 ? null : magnitude;
    }

    /**
     * Granlund and Montgomery's method. The reciprocal has one bit more than the type, so its top bit is added in by
     * way of an average, which cannot overflow.
     */
    private int byReciprocal(int dividend, BigInteger divisor) {
        int log = divisor.subtract(BigInteger.ONE).bitLength();
        if (divisor.bitCount() == 1) {
            return code.shiftRight(dividend, log);
        }
        BigInteger reciprocal =
                BigInteger.ONE.shiftLeft(type.bits() + log).divide(divisor).add(BigInteger.ONE);
        int high = code.binary(Operation.UNSIGNED_MULTIPLY_HIGH, dividend, code.constant(type, reciprocal));
        return code.shiftRight(code.add(code.shiftRight(code.subtract(dividend, high), 1), high), log - 1);
    }

    /** Negates a value if the mask is all ones. */
    private int withSign(int value, int mask) {
        return code.subtract(code.xor(value, mask), mask);
    }

    /** The dividend's bits move up into the remainder, and the quotient's take their place. */
    private int bitByBit(int dividend, int divisor) {
        InlineLoop loop = new InlineLoop(code, 1 - 1f / type.bits());
        Instruction quotient = loop.variable(dividend);
        Instruction remainder = loop.variable(code.constant(type, 0));
        int brought = code.shiftRight(quotient.result(), type.bits() - 1);
        int partial = code.or(code.shiftLeft(remainder.result(), 1), brought);
        LegalBuilder.Pair step = code.subtractIfPossible(partial, divisor);
        int nextRemainder = step.first();
        int digit = code.zeroExtend(type, step.second());
        int nextQuotient = code.or(code.shiftLeft(quotient.result(), 1), digit);
        loop.advance(quotient, nextQuotient);
        loop.advance(remainder, nextRemainder);
        loop.repeat(type.bits());
        return wantsRemainder ? nextRemainder : nextQuotient;
    }
}
