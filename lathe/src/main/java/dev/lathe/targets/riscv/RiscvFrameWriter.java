package dev.lathe.targets.riscv;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.riscv.RiscvFrameLowering.BASE_POINTER;
import static dev.lathe.targets.riscv.RiscvFrameLowering.FRAME_POINTER;
import static dev.lathe.targets.riscv.RiscvFrameLowering.SCRATCH;
import static dev.lathe.targets.riscv.RiscvFrameLowering.STACK_ALIGNMENT;
import static dev.lathe.targets.riscv.RiscvRegisters.RA;
import static dev.lathe.targets.riscv.RiscvRegisters.SP;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.frame.LinkedFrameWriter;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.UnwindState;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import java.util.Objects;

/**
 * Writes the prologue, the epilogues and the frame addresses of one function.
 *
 * <pre>
 * stack parameters                          &lt;- canonical frame address
 * argument registers of a variadic function,
 *   or room for the arguments of tail calls &lt;- s0, if there is a frame pointer
 * ra, s0 and the other saved registers
 * padding, which varies if the frame is realigned
 * objects
 * outgoing arguments                        &lt;- sp
 * </pre>
 *
 * A large frame is allocated in two steps, so that the saved registers stay within a short offset.
 */
final class RiscvFrameWriter extends LinkedFrameWriter {

    /** The largest frame that compressed instructions allocate, and save registers in. */
    private static final int SMALL_FRAME = 496;

    private final IntList saved = new IntList();
    private final long homeBytes;
    private final long firstStep;
    private final long size;

    RiscvFrameWriter(PassContext context, FrameLowering.Contents contents) {
        super(context, contents);
        if (!isNaked) {
            listSaved(contents);
        }
        boolean hasHome = function.frame().needs(Frame.Need.ARGUMENT_HOME);
        homeBytes = hasHome
                ? (long) RiscvCallingConventions.INTEGER_ARGUMENTS.size() * Long.BYTES
                : CpuFrameLowering.roomForTailCalls(contents);
        long top = homeBytes + (long) saved.size() * Long.BYTES;
        size = Bits.alignUp(top + contents.size(), STACK_ALIGNMENT);
        boolean isSmall = size <= SMALL_FRAME && !needsProbes();
        firstStep = isSmall ? size : Bits.alignUp(top, STACK_ALIGNMENT);
    }

    private void listSaved(FrameLowering.Contents contents) {
        if (contents.calls() || demands.hasFramePointer() || borrowsLink(contents)) {
            saved.add(RA);
        }
        addSaved(saved, contents.saved());
    }

    /** Inline assembly may destroy ra, and the loop of probes keeps its step there. */
    private boolean borrowsLink(FrameLowering.Contents contents) {
        return (contents.hasAssembly() && assemblyDestroys(RA, RiscvOperandParser::registerNamed))
                || (probing.isOn() && contents.size() + SMALL_FRAME >= probing.interval());
    }

    private boolean needsProbes() {
        return probing.isOn() && saved.contains(RA) && size + demands.alignment() >= probing.interval();
    }

    @Override
    public boolean canShrinkWrap() {
        return size > 0 && isFixed() && homeBytes == 0 && !exitsMoveStack && !needsProbes();
    }

    /** From the canonical frame address. */
    private long placeOfSaved(int index) {
        return -homeBytes - (index + 1L) * Long.BYTES;
    }

    @Override
    public void writePrologue(Builder at) {
        builder = at;
        UnwindState state = atEntry.at(SP, firstStep);
        if (firstStep > 0) {
            add(SP, SP, -firstStep).setAttachment(state);
        }
        for (int index = 0; index < saved.size(); index++) {
            Instruction store = transfer(RiscvAllocationSupport.storeOf(saved.get(index), Long.BYTES), index);
            state = state.saving(saved.get(index), placeOfSaved(index));
            store.setAttachment(index == saved.size() - 1 ? state : null);
        }
        afterSaving = state;
        if (demands.hasFramePointer()) {
            add(FRAME_POINTER, SP, firstStep - homeBytes).setAttachment(state.at(FRAME_POINTER, homeBytes));
        }
        allocateRest();
    }

    private void allocateRest() {
        long rest = size - firstStep;
        if (needsProbes()) {
            probe(rest);
        } else {
            if (rest > 0) {
                describe(add(SP, SP, -rest), SP, size);
            }
            realign(SP);
        }
        if (demands.hasBasePointer()) {
            add(BASE_POINTER, SP, 0);
        }
    }

    /** A frame that is realigned has saved ra. */
    private void realign(int register) {
        if (!demands.realigns()) {
            return;
        }
        if (RiscvConstants.fitsImmediate(-demands.alignment())) {
            builder.emit(RiscvOpcodes.ANDI, physical(register), physical(register), immediate(-demands.alignment()));
        } else {
            builder.emit(RiscvOpcodes.LI, physical(RA), immediate(-demands.alignment()));
            builder.emit(RiscvOpcodes.AND, physical(register), physical(register), physical(RA));
        }
    }

    /** While the stack pointer moves, the unwinder goes by the loop's limit. */
    private void probe(long bytes) {
        probing.checkInline(Objects.requireNonNull(builder.position()));
        describe(add(SCRATCH, SP, -bytes), SCRATCH, size);
        realign(SCRATCH);
        builder.emit(RiscvOpcodes.LI, physical(RA), immediate(probing.interval()));
        describe(builder.emit(RiscvOpcodes.PROBE_LOOP, physical(SCRATCH), physical(RA)), SP, size);
    }

    @Override
    public void writeEpilogue(Builder at) {
        builder = at;
        Instruction last = null;
        if (!isFixed()) {
            last = add(SP, FRAME_POINTER, homeBytes - firstStep);
        } else if (size > firstStep) {
            last = add(SP, SP, size - firstStep);
        }
        for (int index = 0; index < saved.size(); index++) {
            Instruction load = transfer(RiscvAllocationSupport.loadOf(saved.get(index), Long.BYTES), index);
            // The return address comes first, so the frame pointer is still whole after this load.
            last = last == null && demands.hasFramePointer() ? load : last;
        }
        if (last != null) {
            last.setAttachment(afterSaving);
        }
        // In one step, since a tail call's arguments may lie below where the stack pointer was on entry.
        long released =
                firstStep + (exitsMoveStack ? CpuFrameLowering.stackChange(Objects.requireNonNull(at.position())) : 0);
        if (released != 0) {
            add(SP, SP, released).setAttachment(atEntry);
        }
    }

    private Instruction transfer(Opcode opcode, int index) {
        return builder.emit(
                opcode, physical(saved.get(index)), physical(SP), immediate(firstStep + placeOfSaved(index)));
    }

    @Override
    public void replaceFrameOperand(Instruction instruction, int index, boolean hasFrame) {
        FrameLowering.Address address = addressAt(instruction, index, hasFrame);
        int base = address.base();
        long offset = address.offset();
        if (!RiscvConstants.fitsImmediate(offset)) {
            builder.before(instruction);
            add(SCRATCH, base, offset - RiscvConstants.low(offset));
            base = SCRATCH;
            offset = RiscvConstants.low(offset);
        }
        instruction.setOperand(index, physical(base));
        instruction.setOperand(index + 1, immediate(offset));
    }

    @Override
    protected long size() {
        return size;
    }

    @Override
    protected long framePointerDepth() {
        return homeBytes;
    }

    @Override
    protected void recoverBasePointer() {
        add(BASE_POINTER, FRAME_POINTER, homeBytes - size);
        realign(BASE_POINTER);
    }

    @Override
    protected void loadWord(int destination, int base, long offset) {
        builder.emit(RiscvOpcodes.LD, physical(destination), physical(base), immediate(offset));
    }

    @Override
    protected void jumpThrough(int register) {
        builder.emit(RiscvOpcodes.TAIL_REGISTER, physical(register));
    }

    @Override
    protected int[] spareRegisters() {
        return new int[] {RA, SCRATCH};
    }

    @Override
    protected Instruction add(int destination, int source, long amount) {
        if (RiscvConstants.fitsImmediate(amount)) {
            return builder.emit(RiscvOpcodes.ADDI, physical(destination), physical(source), immediate(amount));
        }
        builder.emit(RiscvOpcodes.LI, physical(SCRATCH), function.immediate(amount));
        return builder.emit(RiscvOpcodes.ADD, physical(destination), physical(source), physical(SCRATCH));
    }
}
