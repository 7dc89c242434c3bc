package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;

/** Divides scalars that the machine cannot: by the library up to two words, and beyond that one bit at a time. */
final class Division {
    private final LegalBuilder code;
    private final Instruction instruction;
    private final Operation operation;
    private final MachineType type;
    private final boolean isSigned;
    private final boolean wantsRemainder;

    Division(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.operation = instruction.operation();
        this.type = instruction.type(0);
        this.isSigned = operation == Operation.SIGNED_DIVIDE || operation == Operation.SIGNED_REMAINDER;
        this.wantsRemainder = operation == Operation.SIGNED_REMAINDER || operation == Operation.UNSIGNED_REMAINDER;
    }

    int expand() {
        int dividend = instruction.register(1);
        int divisor = instruction.register(2);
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
        if (type.bits() <= 2 * wordBits) {
            return byLibrary();
        }
        return isSigned ? byMagnitudes(dividend, divisor) : bitByBit(dividend, divisor);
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
        return code.call(name, type, instruction.register(1), instruction.register(2));
    }

    private int byMagnitudes(int dividend, int divisor) {
        int dividendSign = code.signMask(dividend);
        int divisorSign = code.signMask(divisor);
        int result = bitByBit(withSign(dividend, dividendSign), withSign(divisor, divisorSign));
        return withSign(result, wantsRemainder ? dividendSign : code.xor(dividendSign, divisorSign));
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
        LegalBuilder.Pair difference = code.pair(Operation.UNSIGNED_SUBTRACT_OVERFLOW, partial, divisor);
        int nextRemainder = code.select(difference.second(), partial, difference.first());
        int digit = code.zeroExtend(type, code.not(difference.second()));
        int nextQuotient = code.or(code.shiftLeft(quotient.result(), 1), digit);
        loop.advance(quotient, nextQuotient);
        loop.advance(remainder, nextRemainder);
        loop.repeat(type.bits());
        return wantsRemainder ? nextRemainder : nextQuotient;
    }
}
