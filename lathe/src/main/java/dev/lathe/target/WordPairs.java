package dev.lathe.target;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;

/** Takes integers of two words apart and puts them together, for the custom lowerings that work on both at once. */
public record WordPairs(Builder builder, MachineType word) {
    public int low(int pair) {
        return builder.convert(Operation.TRUNCATE, word, pair);
    }

    public int high(int pair) {
        return low(builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, pair, word.bits()));
    }

    public int joined(int low, int high) {
        MachineType pair = MachineType.integer(2 * word.bits());
        int raised = builder.binaryWith(
                Operation.SHIFT_LEFT, builder.convert(Operation.ZERO_EXTEND, pair, high), word.bits());
        return builder.binary(Operation.OR, builder.convert(Operation.ZERO_EXTEND, pair, low), raised);
    }

    public int newWord() {
        return builder.function().registers().create(word);
    }

    /** The words of what a compare-and-exchange expects, and then those of its new value. */
    public long[] wordsOf(Instruction exchange) {
        int expected = exchange.register(3);
        int desired = exchange.register(4);
        return new long[] {use(low(expected)), use(high(expected)), use(low(desired)), use(high(desired))};
    }

    /** Emits a machine's compare-and-exchange, whose results are the old value's words and perhaps scratch words. */
    public Instruction exchange(Instruction generic, Opcode row, long... sources) {
        long[] operands = new long[row.operands().size()];
        int resultCount = operands.length - sources.length;
        for (int index = 0; index < resultCount; index++) {
            operands[index] = define(newWord());
        }
        System.arraycopy(sources, 0, operands, resultCount, sources.length);
        Instruction selected = builder.emit(row, operands);
        selected.setAttachment(generic.access());
        return selected;
    }

    /** What replaces the generic instruction, once {@link #exchange} has made the machine's. */
    public CustomLowering.Outcome exchanged(Instruction generic, Instruction selected) {
        int old = joined(selected.register(0), selected.register(1));
        return CustomLowering.Outcome.replacedBy(old, builder.compare(Predicate.EQ, old, generic.register(3)));
    }
}
