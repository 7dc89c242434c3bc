package dev.lathe.target;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;

/** A machine's own way to legalize the operations that its {@link Legality} lists as custom. */
public interface CustomLowering {
    /**
     * Decides about one instruction, which it must not erase.
     *
     * <p>Its booleans have their legal types, and its other types are those of the table's entry. The builder stands
     * before it, and may make the machine's instructions at legal types and generic ones at any type, which are
     * legalized in turn.
     */
    Outcome lower(Instruction instruction, Builder builder);

    /** What a lowering decided. */
    final class Outcome {
        /** The selector takes the instruction as it now is. */
        public static final Outcome LEGAL = new Outcome(new int[0]);

        /** The legalizer is to go on as if the table had no entry. */
        public static final Outcome DERIVE = new Outcome(new int[0]);

        private final int[] results;

        private Outcome(int[] results) {
            this.results = results;
        }

        /** The instruction is done; these registers, one for each of its results, replace it. A boolean may be i1. */
        public static Outcome replacedBy(int... results) {
            return new Outcome(results);
        }

        public static Outcome legalIf(boolean isSelected) {
            return isSelected ? LEGAL : DERIVE;
        }

        public int[] results() {
            return results;
        }
    }
}
