package dev.lathe.regalloc;

import dev.lathe.mir.Operand;
import org.jspecify.annotations.Nullable;

/** A place where an instruction or a transfer reads or writes a variable. */
final class Use implements Comparable<Use> {
    enum Kind {
        READ,
        WRITE,
        /** A tied definition together with its use. */
        UPDATE,
        /** Where a transfer takes its value from. */
        SOURCE,
        /** Where a transfer puts its value. */
        DESTINATION
    }

    /** What else than a register an operand can be. */
    enum Memory {
        NEVER,
        /** A slot or a load, if the target has such a form of the instruction. */
        IF_FOLDED,
        ALWAYS
    }

    static final int NO_OPERAND = -1;

    final Kind kind;
    final Memory memory;
    /** The positions for which the variable must stay in one place. No boundary lies inside them. */
    final int from;

    final int to;
    /** What it costs to find the variable at home here. */
    float cost;

    int operand = NO_OPERAND;
    /** The use that is tied to the definition at {@link #operand}. */
    int tiedOperand = NO_OPERAND;

    /** A move is saved if the variable is in this register here. */
    int fixedRegister;
    /** A move is saved if the variable is in the register of this other use. */
    @Nullable
    Use partner;
    /** If positive, the index of the partner's sub-register that is meant; if negative, minus that of its own. */
    int part;

    /** Null if the variable is at home here. */
    @Nullable
    Interval interval;

    Use(Kind kind, Memory memory, int from, int to, float cost) {
        this.kind = kind;
        this.memory = memory;
        this.from = from;
        this.to = to;
        this.cost = cost;
    }

    /** Whether it needs what the variable held before. */
    boolean reads() {
        return kind == Kind.READ || kind == Kind.SOURCE || (kind == Kind.UPDATE && partner == null);
    }

    boolean writes() {
        return kind != Kind.READ && kind != Kind.SOURCE;
    }

    @Override
    public int compareTo(Use other) {
        return Integer.compare(from, other.from);
    }

    int register() {
        return interval == null ? Operand.NO_REGISTER : interval.register;
    }

    /** Makes the two attract each other, where this one is the given part of the other, or all of it for 0. */
    void pairWith(Use other, int partOfOther) {
        partner = other;
        part = partOfOther;
        other.partner = this;
        other.part = -partOfOther;
    }
}
