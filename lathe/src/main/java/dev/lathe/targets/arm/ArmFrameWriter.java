package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.arm.ArmFrameLowering.*;
import static dev.lathe.targets.arm.ArmRegisters.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.frame.LinkedFrameWriter;
import dev.lathe.frame.Scavenger;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.UnwindState;
import dev.lathe.support.Bits;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import java.util.Objects;

/**
 * Writes the prologue, the epilogues and the frame addresses of one function.
 *
 * <pre>
 * stack parameters                                &lt;- canonical frame address
 * r0 to r3 if they continue those, or more of them for a tail call
 * lr
 * r11                                             &lt;- r11, if it is the frame pointer
 * the other saved core registers, then the doubles
 * padding, which varies if the frame is realigned
 * objects
 * outgoing arguments                              &lt;- sp
 * </pre>
 */
final class ArmFrameWriter extends LinkedFrameWriter {

    private static final int HOME_BYTES = 4 * ArmCode.WORD;
    private static final int RECORD_BYTES = 2 * ArmCode.WORD;
    private static final int SAVABLE_CORE = 0xFF0;

    private final RegisterSet borrowable;

    /** A bit for each saved core register, and for each saved double. */
    private int core;

    private int doubles;

    /** The bytes above the saved registers, and those of the whole frame. */
    private long room;

    private long size;

    ArmFrameWriter(PassContext context, FrameLowering.Contents contents) {
        super(context, contents);
        borrowable = GPR.members().minus(context.target().frames().reservedRegisters(context));
        if (!isNaked) {
            measure(contents);
        }
    }

    private void measure(FrameLowering.Contents contents) {
        room = Math.max(function.frame().needs(Frame.Need.ARGUMENT_HOME) ? HOME_BYTES : 0, roomForTailCalls(contents));

        listSaved(contents);
        // The last probe must not land on a saved register.
        long least = probing.isOn() && demands.realigns() ? ArmCode.WORD : 0;
        size = Bits.alignUp(savedBytes() + Math.max(contents.size(), least), STACK_ALIGNMENT);
        if (size + demands.alignment() > Integer.MAX_VALUE) {
            throw new UnsupportedInputException(null, "the stack frame of @" + function.name() + " is too large");
        }
    }

    private void listSaved(FrameLowering.Contents contents) {
        for (int register : contents.saved().toArray()) {
            core |= GPR.contains(register) ? ArmOperands.bitOf(register) : 0;
            doubles |= DPR.contains(register) ? ArmOperands.bitOf(register) : 0;
        }
        // A list of doubles has no gaps.
        doubles = doubles == 0 ? 0 : 2 * Integer.highestOneBit(doubles) - Integer.lowestOneBit(doubles);
        core |= demands.hasFramePointer() ? ArmOperands.bitOf(FRAME_POINTER) : 0;
        core |= demands.hasBasePointer() ? ArmOperands.bitOf(BASE_POINTER) : 0;
        // With lr in the list the pop returns as well, and probes may use it.
        if (core != 0 || contents.calls() || (probing.isOn() && contents.size() > 0)) {
            core |= ArmOperands.bitOf(LR);
        }
        // One more register aligns the stack for free.
        if (Integer.bitCount(core) == 1 || (Integer.bitCount(core) % 2 != 0 && contents.size() == 0)) {
            core |= Integer.lowestOneBit(SAVABLE_CORE & ~core);
        }
    }

    private long savedBytes() {
        return room + (long) Integer.bitCount(core) * ArmCode.WORD + (long) Integer.bitCount(doubles) * Double.BYTES;
    }

    private boolean needsProbes() {
        return probing.isOn() && size > savedBytes() && size + demands.alignment() >= probing.interval();
    }

    @Override
    public boolean canShrinkWrap() {
        return size > 0 && isFixed() && room == 0 && !exitsMoveStack && !needsProbes();
    }

    /** The state once the core registers are pushed, or the doubles too. */
    private UnwindState afterPushing(boolean withDoubles) {
        UnwindState state = atEntry;
        long offset = room;
        for (int rest = core; rest != 0; rest -= Integer.highestOneBit(rest)) {
            offset += ArmCode.WORD;
            state = state.saving(R0 + Bits.ceilingLog2(Integer.highestOneBit(rest)), -offset);
        }
        for (int rest = withDoubles ? doubles : 0; rest != 0; rest -= Integer.highestOneBit(rest)) {
            offset += Double.BYTES;
            state = state.saving(D0 + Bits.ceilingLog2(Integer.highestOneBit(rest)), -offset);
        }
        return state.at(SP, offset);
    }

    private void describe(Instruction instruction, UnwindState state) {
        instruction.setAttachment(demands.hasFramePointer() ? state.at(FRAME_POINTER, room + RECORD_BYTES) : state);
    }

    @Override
    public void writePrologue(Builder at) {
        builder = at;
        if (room > 0) {
            add(SP, SP, -room).setAttachment(atEntry.at(SP, room));
        }
        if (core != 0) {
            transfer(ArmOpcodes.PUSH, core, R0).setAttachment(afterPushing(false));
        }
        if (demands.hasFramePointer()) {
            describe(
                    add(FRAME_POINTER, SP, (long) Integer.bitCount(core) * ArmCode.WORD - RECORD_BYTES),
                    afterPushing(false));
        }
        if (doubles != 0) {
            describe(transfer(ArmOpcodes.VPUSH, doubles, D0), afterPushing(true));
        }
        allocateRest();
    }

    /** Probes walk down to a limit in lr, which is saved by now. */
    private void allocateRest() {
        long rest = size - savedBytes();
        int bottom = needsProbes() ? LR : SP;
        Instruction last = rest > 0 ? add(bottom, SP, -rest) : null;
        if (demands.realigns()) {
            roundDown(bottom);
        }
        if (needsProbes()) {
            probing.checkInline(Objects.requireNonNull(builder.position()));
            last = builder.emit(ArmOpcodes.PROBE_LOOP, physical(LR), immediate(probing.interval()));
        }
        if (last != null) {
            describe(last, afterPushing(true).at(SP, size));
        }
        if (demands.hasBasePointer()) {
            add(BASE_POINTER, SP, 0);
        }
    }

    private void roundDown(int register) {
        builder.emit(ArmOpcodes.BFC, physical(register), physical(register), immediate(demands.alignment() - 1));
    }

    @Override
    public void writeEpilogue(Builder at) {
        builder = at;
        Instruction exit = Objects.requireNonNull(builder.position());
        if (!isFixed()) {
            add(SP, FRAME_POINTER, room + RECORD_BYTES - savedBytes()).setAttachment(afterPushing(true));
        } else if (size > savedBytes()) {
            add(SP, SP, size - savedBytes()).setAttachment(afterPushing(true));
        }
        if (doubles != 0) {
            transfer(ArmOpcodes.VPOP, doubles, D0).setAttachment(afterPushing(false));
        }
        long above = room + (exit.has(Property.RETURNS) ? stackChange(exit) : 0);
        if (core != 0) {
            transfer(ArmOpcodes.POP, core, R0).setAttachment(atEntry.at(SP, room));
        }
        if (above != 0) {
            add(SP, SP, above).setAttachment(atEntry);
        }
    }

    /** Here {@code first} is the register of the list's lowest bit. */
    private Instruction transfer(Opcode opcode, int members, int first) {
        Instruction transfer = builder.emit(opcode, immediate(members));
        ArmMultiples.addMembers(transfer, members, first, opcode == ArmOpcodes.POP || opcode == ArmOpcodes.VPOP);
        return transfer;
    }

    @Override
    public void replaceFrameOperand(Instruction instruction, int index, boolean hasFrame) {
        FrameLowering.Address address = addressAt(instruction, index, hasFrame);
        int offset = (int) address.offset();
        instruction.setOperand(index, physical(address.base()));
        instruction.setOperand(index + 1, immediate(offset));
        int codec = ArmOpcodes.TABLE.kind(instruction.opcode(), index).codec();
        if (instruction.opcode() != ArmOpcodes.ADD_OFFSET && !ArmOperands.fitsOffset(codec, offset)) {
            reachFar(instruction, index, codec);
        }
    }

    /** Goes through a register that is free or, failing that, that waits on the stack meanwhile. */
    private void reachFar(Instruction access, int index, int codec) {
        int base = access.register(index);
        long offset = access.immediate(index + 1);
        int scratch = Scavenger.findBefore(access, borrowable);
        if (scratch == Operand.NO_REGISTER) {
            scratch = access.register(0) == R12 ? R0 : R12;
            step(builder.after(access), ArmOpcodes.LDR_POST, scratch, ArmCode.WORD);
            step(builder.before(access), ArmOpcodes.STR_PRE, scratch, -ArmCode.WORD);
            offset += base == SP ? ArmCode.WORD : 0;
        }
        long low = ArmOperands.lowOffset(codec, offset);
        builder.before(access);
        add(scratch, base, offset - low);
        access.setOperand(index, physical(scratch));
        access.setOperand(index + 1, immediate(low));
    }

    private static void step(Builder at, Opcode opcode, int register, int bytes) {
        long first = physical(opcode == ArmOpcodes.LDR_POST ? register : SP);
        long second = physical(opcode == ArmOpcodes.LDR_POST ? SP : register);
        at.emit(opcode, first, second, physical(SP), immediate(bytes), Operand.NONE);
    }

    @Override
    protected long size() {
        return size;
    }

    @Override
    protected long framePointerDepth() {
        return room + RECORD_BYTES;
    }

    @Override
    protected void recoverBasePointer() {
        add(BASE_POINTER, FRAME_POINTER, framePointerDepth() - size);
        roundDown(BASE_POINTER);
    }

    @Override
    protected void loadWord(int destination, int base, long offset) {
        builder.emit(ArmOpcodes.LDR, physical(destination), physical(base), immediate(offset), Operand.NONE);
    }

    @Override
    protected void jumpThrough(int register) {
        builder.emit(ArmOpcodes.TAIL_REGISTER, physical(register));
    }

    @Override
    protected int[] spareRegisters() {
        return new int[] {LR, R12};
    }

    @Override
    protected Instruction add(int destination, int source, long amount) {
        return builder.emit(ArmOpcodes.ADD_OFFSET, physical(destination), physical(source), immediate(amount));
    }
}
