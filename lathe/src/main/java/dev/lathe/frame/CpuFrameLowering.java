package dev.lathe.frame;

import dev.lathe.ir.Attributes;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Symbol;
import dev.lathe.target.FrameLinks;
import dev.lathe.target.NumberAttributes;
import dev.lathe.target.PassContext;

/** The frames of a machine that has a stack pointer, and takes a frame pointer and a base pointer where it must. */
public abstract class CpuFrameLowering implements FrameLinks {
    private final int stackAlignment;
    private final RegisterSet alwaysReserved;
    private final RegisterSet withFramePointer;
    private final RegisterSet withBasePointer;
    private final Pointers pointers;
    private final Places places;

    protected CpuFrameLowering(int stackAlignment, RegisterSet alwaysReserved, Pointers pointers, Places places) {
        this.stackAlignment = stackAlignment;
        this.alwaysReserved = alwaysReserved;
        this.pointers = pointers;
        this.places = places;
        withFramePointer = alwaysReserved.union(RegisterSet.of(pointers.frame()));
        withBasePointer = withFramePointer.union(RegisterSet.of(pointers.base()));
    }

    /** Emits a move of an address, to or from any register, the stack pointer among them. */
    protected abstract Instruction move(Builder builder, long destination, long source);

    @Override
    public final Pointers pointers() {
        return pointers;
    }

    @Override
    public final Places places() {
        return places;
    }

    @Override
    public final int read(Builder builder, MachineType type, int register) {
        int value = builder.function().registers().create(type);
        move(builder, Operand.define(value), Operand.physical(register)).setFlags(InstructionFlags.PINNED);
        return value;
    }

    @Override
    public final void setStackPointer(Builder builder, int value) {
        move(builder, Operand.physical(pointers.stack()), Operand.use(value)).setFlags(InstructionFlags.PINNED);
    }

    @Override
    public final RegisterSet reservedRegisters(PassContext context) {
        return reservedRegisters(FrameDemands.of(context));
    }

    protected RegisterSet reservedRegisters(FrameDemands demands) {
        if (demands.hasBasePointer()) {
            return withBasePointer;
        }
        return demands.reservesFramePointer() ? withFramePointer : alwaysReserved;
    }

    @Override
    public final int stackAlignment() {
        return stackAlignment;
    }

    /** The value of an instruction that reads a reserved register, and so must be neither moved nor shared. */
    protected static int pinned(Builder builder, Opcode opcode, MachineType type, long... sources) {
        int value = builder.value(opcode, type, sources);
        builder.function().registers().definition(value).setFlags(InstructionFlags.PINNED);
        return value;
    }

    /** Reads a stack guard that is a global variable or, if the module says so, lies beside the thread pointer. */
    protected final int loadUsualGuard(Builder builder, MachineType word) {
        Attributes attributes = builder.function().attributes();
        MachineType pointer = MachineType.pointer(0, word.bits());
        if (attributes.value("stack-protector-guard").equals("tls")) {
            return loadGuardBeside(builder, word, threadPointer(builder, pointer));
        }
        String name = attributes.value("stack-protector-guard-symbol");
        Symbol guard = Symbol.external(name.isEmpty() ? "__stack_chk_guard" : name);
        return loadGuard(builder, word, builder.symbolAddress(pointer, guard, 0));
    }

    protected static int loadGuardBeside(Builder builder, MachineType word, int base) {
        long offset = NumberAttributes.value(builder.function(), "stack-protector-guard-offset", 0);
        return loadGuard(builder, word, builder.offset(base, offset));
    }

    private static int loadGuard(Builder builder, MachineType word, int address) {
        return builder.load(
                word, address, MemoryAccess.of(word.bytes(), word.bytes()).asVolatile());
    }

    /** The bytes that a call or a return removes from the stack, or by which a tail call's arguments lie higher. */
    public static long stackChange(Instruction instruction) {
        int last = instruction.operandCount() - 1;
        boolean isThere =
                last >= instruction.opcode().operands().size() && Operand.isImmediate(instruction.operand(last));
        return isThere ? instruction.immediate(last) : 0;
    }

    /** The bytes below the stack parameters that the arguments of the function's tail calls need. */
    public static long roomForTailCalls(Contents contents) {
        long room = 0;
        for (Instruction exit : contents.exits()) {
            room = Math.max(room, -stackChange(exit));
        }
        return room;
    }

    /** Puts the builder where a call returns to, on an edge of its own if the call ends its block. */
    public static Builder afterCall(Builder builder, Instruction call) {
        return call.isTerminator()
                ? builder.before(call.block().successorEdge(0).split().terminator())
                : builder.after(call);
    }

    /** Replaces a resume point by the start of a labelled block, and leaves the builder there. */
    public static void expandResumePoint(Builder builder, Instruction point) {
        Block before = point.block();
        Block resumed = before.splitBefore(point);
        resumed.setLabel(point.symbol(0));
        builder.atEnd(before).jump(resumed);
        builder.after(point);
        point.erase();
    }

    /** Removes a long jump and the rest of its block, and leaves the builder at the end, for the jump's code. */
    public static void removeLongJump(Builder builder, Instruction jump) {
        Block block = jump.block();
        while (block.last() != jump) {
            block.terminator().erase();
        }
        block.removeSuccessors();
        builder.after(jump);
        jump.erase();
    }

    /** Unless a machine says otherwise, the frame pointer is used only where the stack pointer cannot be. */
    @Override
    public boolean addressesFromTop(PassContext context) {
        FrameDemands demands = FrameDemands.of(context);
        return demands.isDynamic() && !demands.realigns();
    }
}
