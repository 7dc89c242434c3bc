package dev.lathe.mir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to find the caller's frame and registers once an instruction has run. Every instruction of a prologue or an
 * epilogue that changes the answer carries the whole new state, so emission can describe any order of blocks: it
 * follows the states along the edges, and writes their differences. All edges into a block must bring equal states.
 *
 * @param base the physical register from which the canonical frame address, the caller's stack pointer, is found
 * @param offset the distance from the base to that address
 * @param isSigned whether the return address carries a signature, which an unwinder must take off
 */
public record UnwindState(int base, long offset, List<Saved> saved, boolean isSigned) implements Attachment {
    /** A physical register whose value in the caller lies at an offset from the canonical frame address. */
    public record Saved(int register, long offset) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Saved that && register == that.register && offset == that.offset;
        }

        @Override
        public int hashCode() {
            return register * 31 + Long.hashCode(offset);
        }
    }

    public UnwindState {
        saved = List.copyOf(saved);
    }

    public UnwindState(int base, long offset, List<Saved> saved) {
        this(base, offset, saved, false);
    }

    /** The state with another way to the canonical frame address. */
    public UnwindState at(int newBase, long newOffset) {
        return new UnwindState(newBase, newOffset, saved, isSigned);
    }

    public UnwindState saving(int register, long savedAt) {
        List<Saved> more = new ArrayList<>(saved);
        more.add(new Saved(register, savedAt));
        return new UnwindState(base, offset, more, isSigned);
    }

    // Written out, here and above, because the generated methods cost a cold start tens of milliseconds.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof UnwindState that
                        && base == that.base
                        && offset == that.offset
                        && isSigned == that.isSigned
                        && saved.equals(that.saved));
    }

    @Override
    public int hashCode() {
        return (base * 31 + Long.hashCode(offset)) * 31 + saved.hashCode();
    }
}
