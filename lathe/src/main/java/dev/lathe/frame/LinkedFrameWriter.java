package dev.lathe.frame;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.UnwindState;
import dev.lathe.support.IntList;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.FrameLinks;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import dev.lathe.target.StackProbing;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * What the frames of machines with a link register have in common. The frame pointer lies a fixed depth below the
 * canonical frame address, the objects lie at the bottom, and a frame operand is a base followed by an offset.
 */
public abstract class LinkedFrameWriter implements FrameLowering.Writer {

    protected final MachineFunction function;
    protected final FrameDemands demands;
    protected final StackProbing probing;

    /** Whether the function saves nothing, and has no objects. */
    protected final boolean isNaked;

    /** Whether a return or a tail call leaves the stack pointer elsewhere than it was on entry. */
    protected final boolean exitsMoveStack;

    protected Builder builder;

    /** How the frame is found on entry, and once the registers are saved. */
    protected final UnwindState atEntry;

    protected UnwindState afterSaving;

    private final FrameLinks.Pointers pointers;
    private final FrameLinks.Jumps jumps;
    private final int wordBytes;

    protected LinkedFrameWriter(PassContext context, FrameLowering.Contents contents) {
        pointers = FrameLinks.of(context).pointers();
        jumps = FrameLinks.of(context).jumps();
        wordBytes = context.target().conventions().linkage().word().bytes();
        atEntry = new UnwindState(pointers.stack(), 0, List.of());
        afterSaving = atEntry;
        function = context.function();
        demands = FrameDemands.of(context);
        probing = StackProbing.of(function);
        builder = new Builder(function);
        isNaked = function.attributes().has("naked");
        if (isNaked && contents.size() > 0) {
            throw new UnsupportedInputException(null, "the naked function @" + function.name() + " needs a frame");
        }
        boolean anyMoves = false;
        for (Instruction exit : contents.exits()) {
            anyMoves |= CpuFrameLowering.stackChange(exit) != 0;
        }
        exitsMoveStack = anyMoves;
    }

    /** The bytes from the canonical frame address down to the stack pointer, without any padding for realignment. */
    protected abstract long size();

    /** The bytes from the canonical frame address down to where the frame pointer points. */
    protected abstract long framePointerDepth();

    /** Emits the addition of any constant, and gives the instruction that completes the destination. */
    protected abstract Instruction add(int destination, int source, long amount);

    /** Emits code that finds the base pointer again from the frame pointer. */
    protected abstract void recoverBasePointer();

    /** Emits the load of an address. */
    protected abstract void loadWord(int destination, int base, long offset);

    /** Emits a jump out of the function. */
    protected abstract void jumpThrough(int register);

    /** The link register, and another that holds no operand of a long jump. */
    protected abstract int[] spareRegisters();

    /** Adds the frame's own pointers, and then the registers that the function changes, unless they are listed. */
    protected final void addSaved(IntList saved, RegisterSet changed) {
        if (demands.hasFramePointer() && !saved.contains(pointers.frame())) {
            saved.add(pointers.frame());
        }
        for (int register :
                (demands.hasBasePointer() ? changed.union(RegisterSet.of(pointers.base())) : changed).toArray()) {
            if (!saved.contains(register)) {
                saved.add(register);
            }
        }
    }

    /** Tells the unwinder where the frame lies after an instruction, unless the frame pointer does. */
    protected final void describe(Instruction instruction, int base, long offset) {
        if (!demands.hasFramePointer()) {
            instruction.setAttachment(afterSaving.at(base, offset));
        }
    }

    /** Whether the stack pointer is a known distance from the canonical frame address. */
    protected final boolean isFixed() {
        return !demands.isDynamic() && !demands.realigns();
    }

    /** Whether inline assembly names a reserved register among its clobbers; {@code registerNamed} reads their names. */
    protected final boolean assemblyDestroys(int register, ToIntFunction<String> registerNamed) {
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.attachment() instanceof AssemblyText text
                        && text.otherClobbers().stream()
                                .anyMatch(code ->
                                        registerNamed.applyAsInt(AssemblyConstraints.nameIn(code)) == register)) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public final FrameLowering.Address describedAddress(FrameObject object, long offset) {
        long position = object.offset() + offset;
        if (object.kind() == FrameObject.Kind.INCOMING) {
            return isFixed()
                    ? new FrameLowering.Address(pointers.stack(), position + size())
                    : new FrameLowering.Address(pointers.frame(), position + framePointerDepth());
        }
        boolean movesWithStack =
                object.kind() == FrameObject.Kind.OUTGOING || object.kind() == FrameObject.Kind.DYNAMIC;
        if (movesWithStack || !demands.isDynamic()) {
            return new FrameLowering.Address(pointers.stack(), position);
        }
        return demands.realigns()
                ? new FrameLowering.Address(pointers.base(), position)
                : new FrameLowering.Address(pointers.frame(), position + framePointerDepth() - size());
    }

    @Override
    public final long describedSize() {
        return isFixed() ? size() : -1;
    }

    /** What a frame operand and the offset after it stand for, however far away that is. */
    protected final FrameLowering.Address addressAt(Instruction instruction, int index, boolean hasFrame) {
        FrameObject object = instruction.frameObject(index);
        long within = Operand.offset(instruction.operand(index)) + instruction.immediate(index + 1);
        return hasFrame
                ? describedAddress(object, within)
                : new FrameLowering.Address(pointers.stack(), object.offset() + within);
    }

    @Override
    public final void finish(Instruction instruction) {
        if (!instruction.isPlaced() || instruction.has(Property.RETURNS)) {
            return;
        }
        if (instruction.opcode() == jumps.resumePoint()) {
            CpuFrameLowering.expandResumePoint(builder, instruction);
            if (demands.hasBasePointer()) {
                recoverBasePointer();
            }
        } else if (instruction.opcode() == jumps.longJump()) {
            expandLongJump(instruction);
        } else if (instruction.operation() == Operation.INLINE_ASSEMBLY) {
            checkWrittenRegisters(instruction);
        } else if (CpuFrameLowering.stackChange(instruction) > 0) {
            // The callee has removed its arguments, whose room must be back before anything uses the stack pointer.
            CpuFrameLowering.afterCall(builder, instruction);
            add(pointers.stack(), pointers.stack(), -CpuFrameLowering.stackChange(instruction));
        }
    }

    /** The buffer's address may be in the frame pointer, so that is loaded last. */
    private void expandLongJump(Instruction jump) {
        int buffer = jump.register(0);
        int[] spare = spareRegisters();
        CpuFrameLowering.removeLongJump(builder, jump);
        loadWord(spare[0], buffer, (long) FrameLinks.SAVED_STACK_POINTER * wordBytes);
        loadWord(spare[1], buffer, (long) FrameLinks.RESUME_ADDRESS * wordBytes);
        loadWord(pointers.frame(), buffer, (long) FrameLinks.SAVED_FRAME_POINTER * wordBytes);
        add(pointers.stack(), spare[0], 0);
        jumpThrough(spare[1]);
    }

    private void checkWrittenRegisters(Instruction assembly) {
        for (int index = 0; index < assembly.operandCount(); index++) {
            int written =
                    Operand.isDefinition(assembly.operand(index)) ? assembly.register(index) : Operand.NO_REGISTER;
            if ((demands.hasFramePointer() && written == pointers.frame())
                    || (demands.hasBasePointer() && written == pointers.base())) {
                throw assembly.unsupported("this needs a register that the function's stack frame has taken");
            }
        }
    }
}
