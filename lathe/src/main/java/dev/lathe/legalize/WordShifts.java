package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;

/**
 * Shifts an integer of several words: first by the amount modulo the word size, with funnel shifts, and then by whole
 * words, with one round of selects for each further bit of the amount.
 */
final class WordShifts {
    private final LegalBuilder code;
    private final Operation operation;
    private final int[] words;
    private final MachineType word;
    private final boolean leftward;

    WordShifts(LegalBuilder code, Operation operation, int[] words) {
        this.code = code;
        this.operation = operation;
        this.words = words;
        this.word = code.type(words[0]);
        this.leftward = operation == Operation.SHIFT_LEFT;
    }

    /** The amount is one word. */
    int[] shiftBy(int amount) {
        int filler = operation == Operation.ARITHMETIC_SHIFT_RIGHT
                ? code.signMask(words[words.length - 1])
                : code.constant(word, 0);
        int[] result = withinWords(amount);
        if (code.registers().isConstant(amount)) {
            long distance = Long.divideUnsigned(code.registers().constantValue(amount), word.bits());
            return byWords(result, (int) Math.min(distance, words.length), filler);
        }
        for (int distance = 1; distance < words.length; distance *= 2) {
            int bit = code.with(Operation.AND, amount, (long) distance * word.bits());
            int moves = code.compareWith(Predicate.NE, bit, 0);
            int[] moved = byWords(result, distance, filler);
            for (int index = 0; index < words.length; index++) {
                result[index] = code.select(moves, moved[index], result[index]);
            }
        }
        return result;
    }

    private int[] withinWords(int amount) {
        int remainder = code.with(Operation.AND, amount, word.bits() - 1);
        int[] result = words.clone();
        if (code.registers().isConstant(remainder, 0)) {
            return result;
        }
        for (int index = 0; index < words.length; index++) {
            int neighbour = leftward ? index - 1 : index + 1;
            if (neighbour < 0 || neighbour == words.length) {
                result[index] = code.binary(operation, words[index], remainder);
            } else {
                result[index] = funnel(words[index], words[neighbour], amount, remainder);
            }
        }
        return result;
    }

    /** Shifts a word, and fills it from its neighbour. A funnel shift takes the remainder of its amount itself. */
    private int funnel(int own, int neighbour, int whole, int amount) {
        RegisterTable registers = code.registers();
        Operation forward = leftward ? Operation.SHIFT_LEFT : Operation.LOGICAL_SHIFT_RIGHT;
        if (registers.isConstant(neighbour, 0)) {
            return registers.isConstant(own, 0) ? own : code.binary(forward, own, amount);
        }
        if (registers.isConstant(amount) && (registers.isConstant(own) || registers.isConstant(neighbour))) {
            Operation backward = leftward ? Operation.LOGICAL_SHIFT_RIGHT : Operation.SHIFT_LEFT;
            int arriving = code.with(backward, neighbour, word.bits() - registers.constantValue(amount));
            return code.or(code.binary(forward, own, amount), arriving);
        }
        int given = registers.isConstant(amount) ? amount : whole;
        return leftward
                ? code.ternary(Operation.FUNNEL_SHIFT_LEFT, own, neighbour, given)
                : code.ternary(Operation.FUNNEL_SHIFT_RIGHT, neighbour, own, given);
    }

    private int[] byWords(int[] source, int distance, int filler) {
        int[] result = new int[source.length];
        for (int index = 0; index < source.length; index++) {
            int from = leftward ? index - distance : index + distance;
            result[index] = from >= 0 && from < source.length ? source[from] : filler;
        }
        return result;
    }
}
