package dev.lathe.mir.debug;

import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.support.IntList;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** A value as a debugger can come by it. Whatever lies above its {@link #bits} is undefined. */
public sealed interface Quantity {

    int bits();

    enum Unknown implements Quantity {
        VALUE;

        @Override
        public int bits() {
            return 0;
        }
    }

    /** A virtual register's, wherever the machine has that. */
    record Held(int register, int bits) implements Quantity {}

    /** Of up to 64 bits, sign-extended. */
    record Fixed(long value, int bits) implements Quantity {}

    record FrameAddress(FrameObject object, long offset, int bits) implements Quantity {}

    record SymbolAddress(Symbol symbol, long offset, int bits) implements Quantity {}

    /** What lies in the frame and never changes: a parameter that came on the stack. */
    record Stacked(FrameObject object, long offset, int bits) implements Quantity {}

    /** The result of an operation on integers that is no longer carried out. */
    record Computed(Operation operation, List<Quantity> operands, int bits) implements Quantity {}

    /** Several quantities, from the lowest bits up. */
    record Joined(List<Quantity> parts, int bits) implements Quantity {}

    /** A number of any width. */
    static Quantity of(BigInteger value, int bits) {
        if (bits <= Long.SIZE) {
            return new Fixed(value.longValue(), bits);
        }
        List<Quantity> words = new ArrayList<>();
        for (int position = 0; position < bits; position += Long.SIZE) {
            words.add(new Fixed(value.shiftRight(position).longValue(), Math.min(Long.SIZE, bits - position)));
        }
        return new Joined(words, bits);
    }

    /** Adds the virtual registers that it depends on to a list. */
    default void addRegisters(IntList registers) {
        if (this instanceof Held held) {
            registers.add(held.register());
        }
        List<Quantity> inner = this instanceof Computed computed
                ? computed.operands()
                : this instanceof Joined joined ? joined.parts() : List.of();
        for (int index = 0; index < inner.size(); index++) {
            inner.get(index).addRegisters(registers);
        }
    }
}
