package dev.lathe.targets.riscv;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.riscv.RiscvFrameLowering.BASE_POINTER;
import static dev.lathe.targets.riscv.RiscvFrameLowering.FRAME_POINTER;
import static dev.lathe.targets.riscv.RiscvFrameLowering.SCRATCH;
import static dev.lathe.targets.riscv.RiscvFrameLowering.STACK_ALIGNMENT;
import static dev.lathe.targets.riscv.RiscvRegisters.RA;
import static dev.lathe.targets.riscv.RiscvRegisters.SP;
import static dev.lathe.targets.riscv.RiscvRegisters.T3;
import static dev.lathe.targets.riscv.RiscvRegisters.ZERO;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.frame.FrameDemands;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.UnwindState;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import dev.lathe.target.StackProbing;
import java.util.List;
import java.util.Objects;

/**
 * Writes the prologue, the epilogues and the frame addresses of one function.
 *
 * <pre>
 * stack parameters                          &lt;- canonical frame address
 * argument registers of a variadic function &lt;- s0, if there is a frame pointer
 * ra, s0 and the other saved registers
 * padding, which varies if the frame is realigned
 * objects
 * outgoing arguments                        &lt;- sp
 * </pre>
 *
 * A large frame is allocated in two steps, so that the saved registers stay within a short offset.
 */
final class RiscvFrameWriter implements FrameLowering.Writer {
    private static final UnwindState AT_ENTRY = new UnwindState(SP, 0, List.of());

    /** The largest frame that compressed instructions allocate, and save registers in. */
    private static final int SMALL_FRAME = 496;

    private final MachineFunction function;
    private final FrameDemands demands;
    private final StackProbing probing;
    private final IntList saved = new IntList();
    private final long homeBytes;
    private final long firstStep;
    private final long size;

    /** How the frame is found after the first step. */
    private UnwindState afterSaving = AT_ENTRY;

    private Builder builder;

    RiscvFrameWriter(PassContext context, FrameLowering.Contents contents) {
        function = context.function();
        demands = FrameDemands.of(context);
        probing = StackProbing.of(function);
        builder = new Builder(function);
        if (!function.attributes().has("naked")) {
            listSaved(contents);
        } else if (contents.size() > 0) {
            throw new UnsupportedInputException(null, "the naked function @" + function.name() + " needs a frame");
        }
        boolean hasHome = function.frame().needs(Frame.Need.ARGUMENT_HOME);
        homeBytes = hasHome ? (long) RiscvCallingConventions.INTEGER_ARGUMENTS.size() * Long.BYTES : 0;
        long top = homeBytes + (long) saved.size() * Long.BYTES;
        size = Bits.alignUp(top + contents.size(), STACK_ALIGNMENT);
        boolean isSmall = size <= SMALL_FRAME && !needsProbes();
        firstStep = isSmall ? size : Bits.alignUp(top, STACK_ALIGNMENT);
    }

    private void listSaved(FrameLowering.Contents contents) {
        if (contents.calls() || demands.hasFramePointer()) {
            saved.add(RA);
        }
        if (demands.hasFramePointer()) {
            saved.add(FRAME_POINTER);
        }
        if (demands.hasBasePointer()) {
            saved.add(BASE_POINTER);
        }
        for (int register : contents.saved().toArray()) {
            if (!saved.contains(register)) {
                saved.add(register);
            }
        }
    }

    private boolean isFixed() {
        return !demands.isDynamic() && !demands.realigns();
    }

    private boolean needsProbes() {
        return probing.isOn() && size + demands.alignment() >= probing.interval();
    }

    @Override
    public boolean canShrinkWrap() {
        return size > 0 && isFixed() && homeBytes == 0 && !needsProbes();
    }

    /** From the canonical frame address. */
    private long placeOfSaved(int index) {
        return -homeBytes - (index + 1L) * Long.BYTES;
    }

    @Override
    public void writePrologue(Builder at) {
        builder = at;
        UnwindState state = AT_ENTRY.at(SP, firstStep);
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
            rest -= probeWholeIntervals(rest);
        }
        if (rest > 0) {
            describe(add(SP, SP, -rest), SP, size);
        }
        if (demands.realigns()) {
            builder.emit(RiscvOpcodes.LI, physical(SCRATCH), immediate(-demands.alignment()));
            if (needsProbes()) {
                touch();
            }
            builder.emit(RiscvOpcodes.AND, physical(SP), physical(SP), physical(SCRATCH));
        }
        if (needsProbes()) {
            touch();
        }
        if (demands.hasBasePointer()) {
            add(BASE_POINTER, SP, 0);
        }
    }

    /** Gives how far it has lowered the stack pointer. Meanwhile the unwinder goes by the loop's limit. */
    private long probeWholeIntervals(long bytes) {
        Instruction where = Objects.requireNonNull(builder.position());
        probing.checkInline(where);
        if (demands.alignment() > probing.interval()) {
            throw where.unsupported("a probed stack cannot be aligned to more than the probes' interval on RISC-V");
        }
        long whole = bytes - bytes % probing.interval();
        if (whole > 0) {
            describe(add(SCRATCH, SP, -whole), SCRATCH, firstStep + whole);
            builder.emit(RiscvOpcodes.LI, physical(T3), immediate(probing.interval()));
            describe(builder.emit(RiscvOpcodes.PROBE_LOOP, physical(SCRATCH), physical(T3)), SP, firstStep + whole);
        }
        return whole;
    }

    private void touch() {
        builder.emit(RiscvOpcodes.LD, physical(ZERO), physical(SP), immediate(0));
    }

    private void describe(Instruction instruction, int base, long offset) {
        if (!demands.hasFramePointer()) {
            instruction.setAttachment(afterSaving.at(base, offset));
        }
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
        if (firstStep > 0) {
            add(SP, SP, firstStep).setAttachment(AT_ENTRY);
        }
    }

    private Instruction transfer(Opcode opcode, int index) {
        return builder.emit(
                opcode, physical(saved.get(index)), physical(SP), immediate(firstStep + placeOfSaved(index)));
    }

    @Override
    public FrameLowering.Address describedAddress(FrameObject object, long offset) {
        long position = object.offset() + offset;
        if (object.kind() == FrameObject.Kind.INCOMING) {
            return isFixed()
                    ? new FrameLowering.Address(SP, position + size)
                    : new FrameLowering.Address(FRAME_POINTER, position + homeBytes);
        }
        boolean movesWithStack =
                object.kind() == FrameObject.Kind.OUTGOING || object.kind() == FrameObject.Kind.DYNAMIC;
        if (movesWithStack || !demands.isDynamic()) {
            return new FrameLowering.Address(SP, position);
        }
        return demands.realigns()
                ? new FrameLowering.Address(BASE_POINTER, position)
                : new FrameLowering.Address(FRAME_POINTER, position + homeBytes - size);
    }

    @Override
    public long describedSize() {
        return isFixed() ? size : -1;
    }

    @Override
    public void replaceFrameOperand(Instruction instruction, int index, boolean hasFrame) {
        FrameObject object = instruction.frameObject(index);
        long within = Operand.offset(instruction.operand(index)) + instruction.immediate(index + 1);
        FrameLowering.Address address =
                hasFrame ? describedAddress(object, within) : new FrameLowering.Address(SP, object.offset() + within);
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
    public void finish(Instruction instruction) {
        boolean conflicts = instruction.operation() == Operation.INLINE_ASSEMBLY
                && ((demands.hasFramePointer() && instruction.clobbers().contains(FRAME_POINTER))
                        || (demands.hasBasePointer() && instruction.clobbers().contains(BASE_POINTER)));
        if (conflicts) {
            throw instruction.unsupported("this needs a register that the function's stack frame has taken");
        }
    }

    /** Gives the last instruction, which is the one that writes the destination. */
    private Instruction add(int destination, int source, long amount) {
        if (RiscvConstants.fitsImmediate(amount)) {
            return builder.emit(RiscvOpcodes.ADDI, physical(destination), physical(source), immediate(amount));
        }
        builder.emit(RiscvOpcodes.LI, physical(SCRATCH), function.immediate(amount));
        return builder.emit(RiscvOpcodes.ADD, physical(destination), physical(source), physical(SCRATCH));
    }
}
