package dev.lathe.targets.riscv;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.riscv.RiscvFrameLowering.BASE_POINTER;
import static dev.lathe.targets.riscv.RiscvFrameLowering.FRAME_POINTER;
import static dev.lathe.targets.riscv.RiscvFrameLowering.SCRATCH;
import static dev.lathe.targets.riscv.RiscvFrameLowering.STACK_ALIGNMENT;
import static dev.lathe.targets.riscv.RiscvRegisters.RA;
import static dev.lathe.targets.riscv.RiscvRegisters.SP;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.frame.FrameDemands;
import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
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
 * argument registers of a variadic function,
 *   or room for the arguments of tail calls  &lt;- s0, if there is a frame pointer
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
    private final boolean popsArguments;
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
        popsArguments = function.header().convention().equals("tailcc");
        if (!function.attributes().has("naked")) {
            listSaved(contents);
        } else if (contents.size() > 0) {
            throw new UnsupportedInputException(null, "the naked function @" + function.name() + " needs a frame");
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
        // The probes count with ra.
        if (contents.calls()
                || demands.hasFramePointer()
                || (contents.hasAssembly() && assemblyDestroysLink())
                || (probing.isOn() && contents.size() + SMALL_FRAME >= probing.interval())) {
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

    private boolean assemblyDestroysLink() {
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.attachment() instanceof AssemblyText text
                        && (text.otherClobbers().contains("{x1}")
                                || text.otherClobbers().contains("{ra}"))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isFixed() {
        return !demands.isDynamic() && !demands.realigns();
    }

    private boolean needsProbes() {
        return probing.isOn() && saved.contains(RA) && size + demands.alignment() >= probing.interval();
    }

    @Override
    public boolean canShrinkWrap() {
        return size > 0 && isFixed() && homeBytes == 0 && !popsArguments && !needsProbes();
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
        // In one step, since a tail call's arguments may lie below where the stack pointer was on entry.
        long released =
                firstStep + (popsArguments ? CpuFrameLowering.stackChange(Objects.requireNonNull(at.position())) : 0);
        if (released != 0) {
            add(SP, SP, released).setAttachment(AT_ENTRY);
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
        if (!instruction.isPlaced() || instruction.has(Property.RETURNS)) {
            return;
        }
        if (instruction.opcode() == RiscvOpcodes.RESUME_POINT) {
            resume(instruction);
        } else if (instruction.opcode() == RiscvOpcodes.LONG_JUMP) {
            RiscvFrameIntrinsics.expandLongJump(builder, instruction);
        } else if (instruction.operation() == Operation.INLINE_ASSEMBLY) {
            checkRegisters(instruction);
        } else if (CpuFrameLowering.stackChange(instruction) > 0) {
            // The outgoing area must be back in place before anything uses the stack pointer.
            CpuFrameLowering.afterCall(builder, instruction);
            add(SP, SP, -CpuFrameLowering.stackChange(instruction));
        }
    }

    private void resume(Instruction point) {
        FrameIntrinsics.expandResumePoint(builder, point);
        if (demands.hasBasePointer()) {
            add(BASE_POINTER, FRAME_POINTER, homeBytes - size);
            realign(BASE_POINTER);
        }
    }

    private void checkRegisters(Instruction assembly) {
        for (int index = 0; index < assembly.operandCount(); index++) {
            long operand = assembly.operand(index);
            boolean isTaken = (demands.hasFramePointer() && Operand.plain(operand) == physical(FRAME_POINTER))
                    || (demands.hasBasePointer() && Operand.plain(operand) == physical(BASE_POINTER));
            if (isTaken && Operand.isDefinition(operand)) {
                throw assembly.unsupported("this needs a register that the function's stack frame has taken");
            }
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
