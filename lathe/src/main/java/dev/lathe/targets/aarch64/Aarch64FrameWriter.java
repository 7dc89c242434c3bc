package dev.lathe.targets.aarch64;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.aarch64.Aarch64FrameLowering.BASE_POINTER;
import static dev.lathe.targets.aarch64.Aarch64FrameLowering.FRAME_POINTER;
import static dev.lathe.targets.aarch64.Aarch64FrameLowering.SCRATCH;
import static dev.lathe.targets.aarch64.Aarch64FrameLowering.STACK_ALIGNMENT;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;
import static dev.lathe.targets.aarch64.Aarch64Registers.*;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.frame.LinkedFrameWriter;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Property;
import dev.lathe.mir.UnwindState;
import dev.lathe.schedule.AccessIndexing;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import dev.lathe.targets.aarch64.Aarch64SavedRegisters.Group;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the prologue, the epilogues and the frame addresses of one function.
 *
 * <pre>
 * stack parameters                           &lt;- canonical frame address
 * room for the arguments of a tail call that needs more than the function got
 * callee-saved registers
 * x29 and x30                                &lt;- x29, if there is a frame pointer
 * padding, which varies if the frame is realigned
 * objects
 * outgoing arguments                         &lt;- sp
 * </pre>
 */
final class Aarch64FrameWriter extends LinkedFrameWriter {

    /** How much untouched stack a callee may assume above its own, where stacks are probed. */
    private static final int UNPROBED_LIMIT = 1024;

    private static final long LOW_BITS = 0xFFF;

    private final Aarch64SavedRegisters saved;

    /** The state while nothing is saved, but the return address is signed if it is to be. */
    private final UnwindState bare;

    /** The bytes down to the lowest saved register, and in all. */
    private final long top;

    private final long size;

    Aarch64FrameWriter(PassContext context, FrameLowering.Contents contents) {
        super(context, contents);
        IntList registers = isNaked ? new IntList() : registersToSave(contents);
        saved = new Aarch64SavedRegisters(function, registers);
        bare = new UnwindState(
                SP, 0, List.of(), !isNaked && Aarch64BranchProtection.signs(function, registers.contains(X30)));
        top = CpuFrameLowering.roomForTailCalls(contents) + saved.size();
        size = top + Bits.alignUp(contents.size(), STACK_ALIGNMENT);
        if (bare.isSigned() && exitsMoveStack) {
            throw contents.exits()
                    .getFirst()
                    .unsupported("a signed return address cannot be used with stack arguments under tailcc");
        }
    }

    private IntList registersToSave(FrameLowering.Contents contents) {
        IntList registers = new IntList();
        if (demands.hasFramePointer()) {
            registers.add(FRAME_POINTER);
        }
        if (demands.hasFramePointer()
                || contents.calls()
                || (contents.hasAssembly() && assemblyDestroys(X30, Aarch64Parser::registerNamed))) {
            registers.add(X30);
        }
        boolean losesHalves = contents.calls() && Aarch64CallingConventions.keepsWholeVectors(function);
        addSaved(
                registers,
                losesHalves ? contents.saved().union(Aarch64CallingConventions.HALF_PRESERVED) : contents.saved());
        return registers;
    }

    private boolean needsProbeLoop() {
        return probing.isOn() && size - top + demands.alignment() > probing.interval();
    }

    @Override
    public boolean canShrinkWrap() {
        return size > 0 && isFixed() && !exitsMoveStack && !needsProbeLoop();
    }

    @Override
    public void writePrologue(Builder at) {
        builder = at;
        if (bare.isSigned()) {
            builder.emit(PACIASP).setAttachment(bare);
        }
        UnwindState state = bare.at(SP, top);
        Instruction last = null;
        if (!foldsStep(top)) {
            moveStack(bare, 0, top);
        }
        for (Group group : saved.groups()) {
            boolean steps = last == null && foldsStep(top);
            last = group.transfer(builder, true);
            state = group.addedTo(state, -top);
            if (steps) {
                last = stepping(last, -top);
                last.setAttachment(state);
            }
        }
        afterSaving = state;
        if (demands.hasFramePointer()) {
            builder.emit(MOVXsp, physical(FRAME_POINTER), physical(SP)).setAttachment(state.at(FRAME_POINTER, top));
        } else if (last != null) {
            last.setAttachment(state);
        }
        allocateObjects();
    }

    /** Whether the transfer of the lowest registers can also move the stack pointer so far, in either direction. */
    private boolean foldsStep(long bytes) {
        return !saved.groups().isEmpty()
                && Aarch64Accesses.stepping(saved.groups().getFirst().row(true), false, bytes) != null;
    }

    /** The stack pointer goes down before a store, and up after a load. */
    private static Instruction stepping(Instruction transfer, long step) {
        Opcode row = Objects.requireNonNull(Aarch64Accesses.stepping(transfer.opcode(), step < 0, step));
        return AccessIndexing.replace(transfer, row, physical(SP), step);
    }

    private void allocateObjects() {
        boolean touches = probing.isOn() && (needsProbeLoop() || size - top + demands.alignment() > UNPROBED_LIMIT);
        if (touches) {
            probing.checkInline(Objects.requireNonNull(builder.position()));
        }
        if (needsProbeLoop()) {
            describe(add(SCRATCH, SP, top - size), SCRATCH, size);
            realign(SCRATCH);
            builder.emit(CONSTANT_X, physical(X16), immediate(probing.interval()));
            describe(builder.emit(PROBE_LOOP), SP, size);
        } else if (demands.realigns()) {
            add(SCRATCH, SP, top - size);
            realign(SP);
        } else {
            moveStack(demands.hasFramePointer() ? null : afterSaving, top, size);
        }
        if (touches) {
            builder.emit(LDRX, physical(ZR), physical(SP), immediate(0));
        }
        if (demands.hasBasePointer()) {
            add(BASE_POINTER, SP, 0);
        }
    }

    private void realign(int destination) {
        if (demands.realigns()) {
            builder.emit(ANDXi, physical(destination), physical(SCRATCH), immediate(-demands.alignment()));
        }
    }

    /** Moves the stack pointer between two depths of the frame. If a state is given, it follows every step. */
    private void moveStack(@Nullable UnwindState state, long fromDepth, long toDepth) {
        long depth = fromDepth;
        while (depth != toDepth) {
            long step = firstStep(depth - toDepth);
            depth -= step;
            add(SP, SP, step).setAttachment(state == null || depth < 0 ? null : state.at(SP, depth));
        }
    }

    /** The part of an amount that the first of two additions adds; all of it, if one will do or two will not. */
    private static long firstStep(long amount) {
        long high = Math.abs(amount) & ~LOW_BITS;
        return high != 0 && Aarch64Immediates.fitsLast(ADDXh, high) ? Long.signum(amount) * high : amount;
    }

    @Override
    public void writeEpilogue(Builder at) {
        builder = at;
        long endDepth = -CpuFrameLowering.stackChange(Objects.requireNonNull(at.position()));
        if (isFixed()) {
            moveStack(demands.hasFramePointer() ? null : afterSaving, size, top);
        } else {
            add(SP, FRAME_POINTER, 0);
        }
        Instruction last = null;
        for (Group group : saved.groups().reversed()) {
            last = group.transfer(builder, false);
        }
        // The arguments of a tail call may lie just above the saved registers, and must stay above the stack pointer.
        long depth = top;
        if (last != null && foldsStep(saved.size())) {
            last = stepping(last, saved.size());
            depth -= saved.size();
        }
        if (last != null) {
            last.setAttachment(bare.at(SP, depth));
        }
        moveStack(bare, depth, endDepth);
        if (bare.isSigned()) {
            builder.emit(AUTIASP).setAttachment(atEntry);
        }
    }

    @Override
    public void replaceFrameOperand(Instruction instruction, int index, boolean hasFrame) {
        FrameLowering.Address address = addressAt(instruction, index, hasFrame);
        if (hasFrame && isFixed() && demands.hasFramePointer() && !reaches(instruction, address.offset())) {
            long fromTop = address.offset() + top - size;
            address = reaches(instruction, fromTop) ? new FrameLowering.Address(FRAME_POINTER, fromTop) : address;
        }
        builder.before(instruction);
        if (instruction.has(Property.READS_MEMORY | Property.WRITES_MEMORY)) {
            rebaseAccess(instruction, index, address);
        } else {
            add(instruction.register(0), address.base(), address.offset());
            instruction.erase();
        }
    }

    private static boolean reaches(Instruction instruction, long offset) {
        return instruction.has(Property.READS_MEMORY | Property.WRITES_MEMORY)
                ? Aarch64Accesses.allowsOffset(instruction.opcode(), offset)
                : Math.abs(offset) <= LOW_BITS;
    }

    private void rebaseAccess(Instruction access, int index, FrameLowering.Address address) {
        int base = address.base();
        long offset = address.offset();
        if (!reaches(access, offset)) {
            long kept = reaches(access, offset & LOW_BITS) ? offset & LOW_BITS : 0;
            add(SCRATCH, base, offset - kept);
            base = SCRATCH;
            offset = kept;
        }
        access.setOperand(index, physical(base));
        access.setOperand(index + 1, immediate(offset));
    }

    @Override
    protected long size() {
        return size;
    }

    @Override
    protected long framePointerDepth() {
        return top;
    }

    @Override
    protected void recoverBasePointer() {
        add(SCRATCH, FRAME_POINTER, top - size);
        realign(BASE_POINTER);
    }

    @Override
    protected void loadWord(int destination, int base, long offset) {
        builder.emit(LDRX, physical(destination), physical(base), immediate(offset));
    }

    @Override
    protected void jumpThrough(int register) {
        builder.emit(TAIL_BR, physical(register));
    }

    @Override
    protected int[] spareRegisters() {
        return new int[] {X30, SCRATCH};
    }

    @Override
    protected Instruction add(int destination, int source, long amount) {
        long magnitude = Math.abs(amount);
        if (amount == 0) {
            return builder.emit(MOVXsp, physical(destination), physical(source));
        } else if (magnitude <= LOW_BITS) {
            return builder.emit(
                    amount < 0 ? SUBXi : ADDXi, physical(destination), physical(source), immediate(magnitude));
        } else if (Aarch64Immediates.fitsLast(ADDXh, magnitude)) {
            return builder.emit(
                    amount < 0 ? SUBXh : ADDXh, physical(destination), physical(source), immediate(magnitude));
        } else if (firstStep(amount) != amount) {
            add(destination, source, firstStep(amount));
            return add(destination, destination, amount - firstStep(amount));
        }
        builder.emit(CONSTANT_X, physical(SCRATCH), function.immediate(magnitude));
        return builder.emit(amount < 0 ? SUBXsp : ADDXsp, physical(destination), physical(source), physical(SCRATCH));
    }
}
