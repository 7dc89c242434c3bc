package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.schedule.AccessIndexing;
import dev.lathe.schedule.AccessPairing;
import org.jspecify.annotations.Nullable;

/** The forms that a load or a store with a base and an offset has, and what each of them reaches. */
final class Aarch64Accesses {
    private Aarch64Accesses() {}

    static boolean allowsOffset(Opcode row, long offset) {
        Opcode unscaled = TABLE.twin(row, UNSCALED);
        return Aarch64Immediates.fitsLast(row, offset)
                || (unscaled != null && Aarch64Immediates.fitsLast(unscaled, offset));
    }

    /** The form that adds a step to its base, first or afterwards; null if there is none that goes so far. */
    static @Nullable Opcode stepping(Opcode row, boolean stepsFirst, long step) {
        Opcode form = TABLE.twin(row, stepsFirst ? BEFORE : AFTER);
        return form != null && Aarch64Immediates.fitsLast(form, step) ? form : null;
    }

    /** Forms {@code ldp} and {@code stp}. */
    static final class Pairing extends AccessPairing {
        @Override
        protected @Nullable Opcode pairOf(Opcode single) {
            return TABLE.twin(single, PAIR);
        }

        @Override
        protected boolean allows(Opcode pair, Instruction lower, Instruction upper) {
            return Aarch64Immediates.fitsLast(pair, lower.immediate(2));
        }

        @Override
        protected int baseIndex(Instruction access) {
            return TABLE.twin(access.opcode(), AFTER) == null ? -1 : access.operandCount() - 2;
        }
    }

    /** Forms pre- and post-indexed accesses. */
    static final class Indexing extends AccessIndexing {
        @Override
        protected long stepOf(Instruction addition) {
            boolean adds = addition.opcode() == ADDXi;
            if ((!adds && addition.opcode() != SUBXi) || !Operand.isImmediate(addition.operand(2))) {
                return 0;
            }
            return adds ? addition.immediate(2) : -addition.immediate(2);
        }

        @Override
        protected @Nullable Opcode stepping(Opcode access, boolean stepsFirst, long step) {
            return Aarch64Accesses.stepping(access, stepsFirst, step);
        }
    }
}
