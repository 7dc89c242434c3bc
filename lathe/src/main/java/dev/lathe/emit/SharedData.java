package dev.lathe.emit;

import dev.lathe.mir.Literal;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolAttribute;

/**
 * Data that functions ask for and the module holds once: literals, and words that hold an address for the unwinder.
 * The name of each spells its contents, so functions need not know of each other, and a dead one leaves nothing behind.
 */
final class SharedData {
    private static final String SLOT_PREFIX = Symbol.PRIVATE_PREFIX + "slot.";
    /** Other compilers use this name too, so a linked program has one such word for each personality. */
    private static final String PERSONALITY_PREFIX = "DW.ref.";

    private SharedData() {}

    /** The word that holds a symbol's address. */
    static Symbol slotOf(Symbol symbol, Output output) {
        output.keep(symbol);
        return Symbol.external(SLOT_PREFIX + symbol.name());
    }

    /** The same for a personality routine that is not local to the module. */
    static Symbol personalitySlotOf(Symbol routine, Output output) {
        output.keep(routine);
        return Symbol.external(PERSONALITY_PREFIX + routine.name());
    }

    static void defineIfShared(Symbol symbol, Output output, int pointerSize) {
        Literal literal = Literal.ofLabel(symbol);
        if (literal != null) {
            output.switchTo(SectionChooser.forMergeable(literal.size(), literal.alignment()));
            output.align(literal.alignment());
            output.define(symbol);
            writeWords(literal.bytes(), ConstantSink.of(output));
        } else if (symbol.name().startsWith(SLOT_PREFIX)) {
            output.switchTo(SectionChooser.RELOCATED);
            defineSlot(symbol, SLOT_PREFIX, output, pointerSize);
        } else if (symbol.name().startsWith(PERSONALITY_PREFIX)) {
            output.switchTo(Section.named(".data." + symbol.name()).inGroup(symbol.name(), true));
            output.describe(symbol, SymbolAttribute.WEAK);
            output.describe(symbol, SymbolAttribute.HIDDEN);
            output.describe(symbol, SymbolAttribute.OBJECT);
            output.setSize(symbol, Expression.of(pointerSize));
            defineSlot(symbol, PERSONALITY_PREFIX, output, pointerSize);
        }
    }

    private static void defineSlot(Symbol slot, String prefix, Output output, int pointerSize) {
        output.align(pointerSize);
        output.define(slot);
        output.value(Expression.of(Symbol.external(slot.name().substring(prefix.length()))), pointerSize);
    }

    /** Writes bytes as the largest numbers that they fill. */
    static void writeWords(byte[] bytes, ConstantSink output) {
        int index = 0;
        while (index < bytes.length) {
            int size = Integer.highestOneBit(Math.min(bytes.length - index, Long.BYTES));
            long word = 0;
            for (int part = size - 1; part >= 0; part--) {
                word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[index + part]);
            }
            output.integer(word, size);
            index += size;
        }
    }
}
