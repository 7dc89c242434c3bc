package dev.lathe.simt;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;

/**
 * What the passes over lane masks ask of a machine whose waves run under a mask of active lanes.
 *
 * <p>After selection a register of type {@code i1} is a <i>mask</i>: one register for the whole wave, with a bit for
 * each lane. An instruction that makes one writes the bits of the inactive lanes too, with anything.
 */
public interface LaneMasks {
    /** What is known of the bits that an instruction gives its mask. */
    enum Bits {
        ANY,
        NONE,
        ALL,
        /** Those of the inactive lanes are clear. */
        ONLY_ACTIVE
    }

    /** An operation on two masks. Those that end in {@code NOT} complement the second. */
    enum Logic {
        AND,
        AND_NOT,
        OR,
        OR_NOT
    }

    /**
     * Whether a terminator is a divergent branch, as the {@link Structurizer} leaves them. It switches off the lanes that
     * want its second successor, and goes there only if no lane is left.
     */
    boolean isLaneBranch(Instruction terminator);

    Bits bitsOf(Instruction definition);

    /** The operand for the mask of the lanes that are active. */
    long activeLanes();

    /** A new mask that is a copy of an operand, which may be an immediate. */
    int move(Builder builder, long source);

    /** It may change the condition flags. */
    int combine(Builder builder, Logic logic, long left, long right);

    /** Switches the lanes of a mask on again. */
    void rejoin(Builder builder, int lanes);
}
