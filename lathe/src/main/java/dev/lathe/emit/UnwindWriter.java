package dev.lathe.emit;

import dev.lathe.mir.Block;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.UnwindState;
import dev.lathe.object.FrameStep;
import dev.lathe.object.Output;
import dev.lathe.target.PassContext;
import java.util.BitSet;
import java.util.List;

/**
 * Writes a function's call frame information. An unwinder reads that in the order of addresses, not of execution, so
 * wherever the next instruction's state differs from the last one's, by a prologue or by a block boundary, the
 * difference is written.
 */
final class UnwindWriter {
    /** The instruction that says that the return address is now signed, or now is not. */
    private static final int NEGATE_SIGNING = 0x2D;

    private final RegisterFile registers;
    private final UnwindStates states;
    private final Output output;
    private UnwindState current;

    UnwindWriter(PassContext context, Output output) {
        this.registers = context.target().registers();
        this.states = new UnwindStates(context);
        this.output = output;
        this.current = states.initial();
    }

    void enter(Block block) {
        UnwindState state = states.onEntry(block);
        if (state != null && !state.equals(current)) {
            changeTo(state);
        }
    }

    void changeTo(UnwindState next) {
        if (next.base() != current.base() && next.offset() != current.offset()) {
            step(FrameStep.Kind.DEF_CFA, next.base(), next.offset());
        } else if (next.base() != current.base()) {
            step(FrameStep.Kind.DEF_CFA_REGISTER, next.base(), 0);
        } else if (next.offset() != current.offset()) {
            output.frameStep(new FrameStep(FrameStep.Kind.DEF_CFA_OFFSET, 0, next.offset()));
        }
        if (!next.saved().equals(current.saved())) {
            changeSaved(next.saved());
        }
        if (next.isSigned() != current.isSigned()) {
            output.frameStep(new FrameStep(FrameStep.Kind.ESCAPE, 0, NEGATE_SIGNING));
        }
        current = next;
    }

    private void changeSaved(List<UnwindState.Saved> next) {
        BitSet stillSaved = new BitSet();
        for (UnwindState.Saved saved : next) {
            stillSaved.set(saved.register());
            if (!current.saved().contains(saved)) {
                step(FrameStep.Kind.OFFSET, saved.register(), saved.offset());
            }
        }
        for (UnwindState.Saved saved : current.saved()) {
            if (!stillSaved.get(saved.register())) {
                step(FrameStep.Kind.RESTORE, saved.register(), 0);
            }
        }
    }

    private void step(FrameStep.Kind kind, int register, long operand) {
        output.frameStep(new FrameStep(kind, registers.register(register).dwarfNumber(), operand));
    }
}
