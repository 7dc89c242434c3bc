package dev.lathe.mir;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** An immutable set of physical registers. */
public final class RegisterSet {
    public static final RegisterSet EMPTY = new RegisterSet(new BitSet());

    private final BitSet members;

    private RegisterSet(BitSet members) {
        this.members = members;
    }

    public static RegisterSet of(int... registers) {
        BitSet members = new BitSet();
        for (int register : registers) {
            members.set(register);
        }
        return new RegisterSet(members);
    }

    /** Both ends are members. */
    public static RegisterSet range(int first, int last) {
        BitSet members = new BitSet();
        members.set(first, last + 1);
        return new RegisterSet(members);
    }

    public boolean contains(int register) {
        return members.get(register);
    }

    public boolean containsAll(RegisterSet other) {
        return other.minus(this).isEmpty();
    }

    public boolean isEmpty() {
        return members.isEmpty();
    }

    public RegisterSet union(RegisterSet other) {
        BitSet result = (BitSet) members.clone();
        result.or(other.members);
        return new RegisterSet(result);
    }

    public RegisterSet minus(RegisterSet other) {
        BitSet result = (BitSet) members.clone();
        result.andNot(other.members);
        return new RegisterSet(result);
    }

    /** The smallest member that is at least {@code register}, or -1. */
    public int next(int register) {
        return members.nextSetBit(register);
    }

    /** The members in ascending order. */
    public int[] toArray() {
        int[] result = new int[members.cardinality()];
        int register = -1;
        for (int index = 0; index < result.length; index++) {
            register = next(register + 1);
            result[index] = register;
        }
        return result;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RegisterSet that && members.equals(that.members);
    }

    @Override
    public int hashCode() {
        return members.hashCode();
    }
}
