package dev.lathe.mir;

import dev.lathe.object.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Operation#STACK_MAP} does, and which values it records.
 *
 * <p>Until the calling convention is applied, the instruction's operands start like those of a {@link Operation#CALL},
 * and the recorded values follow. Afterwards the first operand is the callee, if there is one that is not a number: a
 * symbol or a register. The others are in no order but that a call's final immediate stays last.
 *
 * @param bytes the shadow of a stack map, or the bytes reserved for a patch
 * @param call the call that it makes; a stack map has one that passes nothing and destroys nothing
 * @param entries the locations of its record
 * @param calleeAddress the callee of a lowered patchpoint, if that is a number; 0 for none
 * @param outcome null until the frame is laid out
 */
public record StackMapSite(
        Kind kind,
        long id,
        int bytes,
        CallSite call,
        List<Entry> entries,
        long calleeAddress,
        @Nullable Outcome outcome)
        implements Attachment {
    /** The convention of a patchpoint that takes its arguments and leaves its result in any registers. */
    public static final String ANY_REGISTERS = "anyregcc";

    public enum Kind {
        STACK_MAP,
        PATCHPOINT,
        STATEPOINT
    }

    /** How an entry's value follows from its operand. */
    public enum Form {
        /** It is the operand. */
        VALUE,
        /** It is an address in the frame: the operand plus the entry's number. */
        ADDRESS,
        /** It lies in memory at such an address. */
        CONTENTS,
        /** It is the entry's number, and there is no operand. */
        CONSTANT
    }

    /**
     * One location.
     *
     * @param size of the value in bytes; for a {@link Form#VALUE}, known once the site is lowered
     * @param operand the index of an operand, which entries may share
     * @param base once the frame is laid out, the register that stands in for the operand of an address
     */
    public record Entry(Form form, int size, int operand, int base, long number) {
        public static Entry of(Form form, int size, int operand, long number) {
            return new Entry(form, size, operand, Operand.NO_REGISTER, number);
        }

        public static Entry constant(long value) {
            return of(Form.CONSTANT, Long.BYTES, 0, value);
        }
    }

    /**
     * What the last stages find out.
     *
     * @param label marks the address that the record names
     * @param stackSize of the function, or -1 if it varies
     */
    public record Outcome(Symbol label, long stackSize, RegisterSet liveOuts) {}

    /** A site as it is translated, with no entries yet. */
    public static StackMapSite of(Kind kind, long id, int bytes, CallSite call) {
        return new StackMapSite(kind, id, bytes, call, List.of(), 0, null);
    }

    /** The stack maps, patchpoints and statepoints of a function, in the order of its layout. */
    public static List<Instruction> allIn(MachineFunction function) {
        if (!function.frame().needs(Frame.Need.STACK_MAPS)) {
            return List.of();
        }
        List<Instruction> sites = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.operation() == Operation.STACK_MAP) {
                    sites.add(cursor);
                }
            }
        }
        return sites;
    }

    public StackMapSite withEntries(List<Entry> newEntries) {
        return new StackMapSite(kind, id, bytes, call, List.copyOf(newEntries), calleeAddress, outcome);
    }

    public StackMapSite lowered(CallSite loweredCall, long address) {
        return new StackMapSite(kind, id, bytes, loweredCall, entries, address, outcome);
    }

    public StackMapSite withOutcome(Outcome newOutcome) {
        return new StackMapSite(kind, id, bytes, call, entries, calleeAddress, newOutcome);
    }

    /** Only once the frame is laid out. */
    public Outcome knownOutcome() {
        return Objects.requireNonNull(outcome);
    }

    @Override
    public RegisterSet clobbers() {
        return call.clobbers();
    }
}
