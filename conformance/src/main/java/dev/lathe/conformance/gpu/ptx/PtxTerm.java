package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.List;
import java.util.function.ToLongFunction;

/** An operand. */
sealed interface PtxTerm {
    default long read(PtxThread thread) {
        throw new DeviceFault(this + " has no value");
    }

    default void write(PtxThread thread, long value) {
        throw new DeviceFault(this + " cannot be written");
    }

    /** The members of a list, or else this term alone. */
    default List<PtxTerm> members() {
        return List.of(this);
    }

    record Register(int index, int bits) implements PtxTerm {
        @Override
        public long read(PtxThread thread) {
            return thread.frame.registers[index];
        }

        @Override
        public void write(PtxThread thread, long value) {
            thread.frame.registers[index] = value & (-1L >>> (64 - bits));
        }
    }

    /** A number, a special register, a negated predicate or a sum. */
    record Computed(ToLongFunction<PtxThread> value) implements PtxTerm {
        @Override
        public long read(PtxThread thread) {
            return value.applyAsLong(thread);
        }
    }

    /** A variable, whose value is its address. That of a variable in a frame counts from the frame's start. */
    record Variable(PtxSpace space, long address, int size, boolean inFrame) implements PtxTerm {
        @Override
        public long read(PtxThread thread) {
            return inFrame ? thread.frame.base + address : address;
        }
    }

    /** An address in square brackets. */
    record Address(PtxTerm base, long displacement) implements PtxTerm {
        @Override
        public long read(PtxThread thread) {
            return base.read(thread) + displacement;
        }
    }

    /** A list in braces or in parentheses, or two results with a bar between them. */
    record Several(List<PtxTerm> members) implements PtxTerm {}

    /** A name that is no variable: a label, a list of labels, or a prototype. */
    record Label(String name) implements PtxTerm {}

    /** The underscore, which drops a result. */
    record Sink() implements PtxTerm {
        @Override
        public void write(PtxThread thread, long value) {}
    }
}
