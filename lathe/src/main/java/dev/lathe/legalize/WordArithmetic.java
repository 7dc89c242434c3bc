package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Predicate;
import dev.lathe.legalize.LegalBuilder.Pair;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.Arrays;

/** Computes with integers of several words, as one does by hand. Words that are constants cost less or nothing. */
final class WordArithmetic extends Expansion {
    /** Above this many words a product is a loop, since its code would grow with their square. */
    private static final int UNROLLED_PRODUCT_WORDS = 16;

    private final MachineType word;
    private final int count;
    private final int zero;
    private final int noCarry;

    WordArithmetic(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
        this.word = code.layout(type).part();
        this.count = code.layout(type).count();
        this.zero = code.constant(word, 0);
        this.noCarry = code.constant(MachineType.I1, 0);
    }

    /** Gives no register for an operation that is better expanded at its own type. */
    int rewrite() {
        return switch (operation) {
            case AND, OR, XOR -> bitwise(words(1), words(2));
            case ADD -> chain(true, words(1), words(2), noCarry).first();
            case SUBTRACT -> chain(false, words(1), words(2), noCarry).first();
            case UNSIGNED_ADD_OVERFLOW, UNSIGNED_SUBTRACT_OVERFLOW ->
                code.both(
                        instruction, chain(operation == Operation.UNSIGNED_ADD_OVERFLOW, words(2), words(3), noCarry));
            case ADD_WITH_CARRY, SUBTRACT_WITH_BORROW -> {
                int carry = code.condition(instruction.register(4));
                yield code.both(instruction, chain(operation == Operation.ADD_WITH_CARRY, words(2), words(3), carry));
            }
            case MULTIPLY -> multiply(words(1), words(2));
            case COMPARE -> compare(instruction.predicate(), words(1), words(2));
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT ->
                assemble(new WordShifts(code, operation, words(1)).shiftBy(words(2)[0]));
            case COUNT_ONES -> countOnes(words(1));
            case COUNT_TRAILING_ZEROS -> countZeros(words(1));
            case COUNT_LEADING_ZEROS -> countZeros(reversed(words(1)));
            case BYTE_SWAP, BIT_REVERSE -> reverse(words(1));
            default -> NO_REGISTER;
        };
    }

    private int[] words(int operand) {
        return code.values().parts(instruction.register(operand));
    }

    private int assemble(int[] words) {
        return code.values().assemble(type, words);
    }

    private boolean isZero(int value) {
        return code.registers().isConstant(value, 0);
    }

    private int bitwise(int[] left, int[] right) {
        int[] result = new int[count];
        for (int index = 0; index < count; index++) {
            result[index] = code.binary(operation, left[index], right[index]);
        }
        return assemble(result);
    }

    /** The sum or difference, and the last carry or borrow. */
    private Pair chain(boolean adds, int[] left, int[] right, int firstCarry) {
        int[] result = new int[count];
        int carry = firstCarry;
        for (int index = 0; index < count; index++) {
            Pair step = step(adds, left[index], right[index], carry);
            result[index] = step.first();
            carry = step.second();
        }
        return new Pair(assemble(result), carry);
    }

    private Pair step(boolean adds, int left, int right, int carry) {
        if (adds && code.registers().isConstant(left) && !code.registers().isConstant(right)) {
            return step(true, /* left= */ right, /* right= */ left, carry);
        }
        if (!isZero(carry)) {
            return code.pair(adds ? Operation.ADD_WITH_CARRY : Operation.SUBTRACT_WITH_BORROW, left, right, carry);
        }
        if (isZero(right) || (adds && isZero(left))) {
            return new Pair(isZero(right) ? left : right, noCarry);
        }
        return code.pair(adds ? Operation.UNSIGNED_ADD_OVERFLOW : Operation.UNSIGNED_SUBTRACT_OVERFLOW, left, right);
    }

    private int multiply(int[] left, int[] right) {
        if (count == 2 && isSignExtended(left) && isSignExtended(right)) {
            int high = code.binary(Operation.SIGNED_MULTIPLY_HIGH, left[0], right[0]);
            return assemble(new int[] {code.multiply(left[0], right[0]), high});
        }
        if (Math.min(nonzeroWords(left), nonzeroWords(right)) > UNROLLED_PRODUCT_WORDS) {
            return multiplyInLoop();
        }
        int[] sum = new int[count];
        Arrays.fill(sum, zero);
        for (int row = 0; row < count; row++) {
            if (!isZero(right[row])) {
                addRow(sum, row, left, right[row]);
            }
        }
        return assemble(sum);
    }

    private boolean isSignExtended(int[] words) {
        RegisterTable registers = code.registers();
        if (registers.isConstant(words[0])) {
            return registers.isConstant(words[1], registers.constantValue(words[0]) >> (Long.SIZE - 1));
        }
        if (!code.isMadeBy(words[1], Operation.ARITHMETIC_SHIFT_RIGHT)) {
            return false;
        }
        Instruction shift = registers.definition(words[1]);
        return shift.register(1) == words[0] && registers.isConstant(shift.register(2), word.bits() - 1);
    }

    private int nonzeroWords(int[] words) {
        int nonzero = 0;
        for (int value : words) {
            nonzero += isZero(value) ? 0 : 1;
        }
        return nonzero;
    }

    /** Adds a multiple of {@code left} to the sum, from word {@code row} on. A product and two words fit two words. */
    private void addRow(int[] sum, int row, int[] left, int factor) {
        int carried = zero;
        for (int column = row; column < count - 1; column++) {
            Pair product = multiplyWords(left[column - row], factor);
            product = addToDoubleWord(addToDoubleWord(product, sum[column]), carried);
            sum[column] = product.first();
            carried = product.second();
        }
        sum[count - 1] = code.add(code.add(sum[count - 1], carried), code.multiply(left[count - 1 - row], factor));
    }

    private Pair multiplyWords(int left, int right) {
        if (isZero(left)) {
            return new Pair(zero, zero);
        }
        if (code.registers().isConstant(right, 1) || code.registers().isConstant(left, 1)) {
            return new Pair(code.multiply(left, right), zero);
        }
        return code.pair(Operation.UNSIGNED_MULTIPLY_WIDE, left, right);
    }

    private Pair addToDoubleWord(Pair number, int addend) {
        Pair low = step(true, number.first(), addend, noCarry);
        return new Pair(
                low.first(), step(true, number.second(), zero, low.second()).first());
    }

    private int multiplyInLoop() {
        InlineLoop loop = new InlineLoop(code, 1 - 1f / count);
        Instruction sum = loop.variable(code.constant(type, 0));
        Instruction left = loop.variable(instruction.register(1));
        Instruction right = loop.variable(instruction.register(2));
        int[] next = code.values().parts(sum.result()).clone();
        addRow(next, 0, code.values().parts(left.result()), code.values().parts(right.result())[0]);
        int result = assemble(next);
        loop.advance(sum, result);
        loop.advance(left, code.shiftLeft(left.result(), word.bits()));
        loop.advance(right, code.shiftRight(right.result(), word.bits()));
        loop.repeat(count);
        return result;
    }

    private int compare(Predicate predicate, int[] left, int[] right) {
        if (predicate.isEquality()) {
            int difference = zero;
            for (int index = 0; index < count; index++) {
                difference = code.or(difference, code.xor(left[index], right[index]));
            }
            return code.compare(predicate, difference, zero);
        }
        // Low words that are as small, or as large, as they can be do not affect the order.
        boolean splitsBelow = predicate.holdsFor(0) != predicate.holdsFor(-1);
        int first = 0;
        while (first < count - 1 && code.registers().isConstant(right[first], splitsBelow ? 0 : -1)) {
            first++;
        }
        if (first < count - 1 && code.has(Operation.SUBTRACT_WITH_BORROW, word)) {
            int less = splitsBelow ? isLess(left, right, first) : isLess(right, left, first);
            return predicate.holdsFor(0) ? code.not(less) : less;
        }
        int result = NO_REGISTER;
        for (int index = first; index < count; index++) {
            int here = code.compare(index == count - 1 ? predicate : predicate.unsigned(), left[index], right[index]);
            result = index == first
                    ? here
                    : code.select(code.compare(Predicate.EQ, left[index], right[index]), result, here);
        }
        return result;
    }

    /** The borrow of a subtraction. Flipping the sign bits turns the signed order into the unsigned one. */
    private int isLess(int[] one, int[] other, int first) {
        int flip = instruction.predicate().isSigned() ? code.signBit(word) : zero;
        int oneTop = code.xor(one[count - 1], flip);
        int otherTop = code.xor(other[count - 1], flip);
        int borrow = noCarry;
        for (int index = first; index < count - 1; index++) {
            borrow = step(false, one[index], other[index], borrow).second();
        }
        return step(false, oneTop, otherTop, borrow).second();
    }

    private int countOnes(int[] words) {
        int sum = zero;
        for (int value : words) {
            sum = code.add(sum, code.unary(operation, value));
        }
        return code.zeroExtend(type, sum);
    }

    /** Counts from the first of the words on. */
    private int countZeros(int[] words) {
        int last = code.convert(operation, word, words[count - 1], instruction.flags());
        int result = code.with(Operation.ADD, last, (long) (count - 1) * word.bits());
        for (int index = count - 2; index >= 0; index--) {
            int here = code.convert(operation, word, words[index], InstructionFlags.ZERO_IS_POISON);
            int total = code.with(Operation.ADD, here, (long) index * word.bits());
            result = code.select(code.compare(Predicate.NE, words[index], zero), total, result);
        }
        return code.zeroExtend(type, result);
    }

    private int reverse(int[] words) {
        int[] result = reversed(words);
        for (int index = 0; index < count; index++) {
            result[index] = code.unary(operation, result[index]);
        }
        return assemble(result);
    }

    private static int[] reversed(int[] words) {
        int[] result = new int[words.length];
        for (int index = 0; index < words.length; index++) {
            result[index] = words[words.length - 1 - index];
        }
        return result;
    }
}
