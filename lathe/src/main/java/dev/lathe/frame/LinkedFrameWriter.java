package dev.lathe.frame;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import dev.lathe.target.StackProbing;
import java.util.function.ToIntFunction;

/**
 * What the frames of machines with a link register have in common. The frame pointer lies a fixed depth below the
 * canonical frame address, the objects lie at the bottom, and a frame operand is a base followed by an offset.
 */
public abstract class LinkedFrameWriter implements FrameLowering.Writer {
    /** A machine's registers, and its pseudo-instructions for {@code llvm.eh.sjlj.setjmp} and {@code longjmp}. */
    public record Machine(int stackPointer, int framePointer, int basePointer, Opcode resumePoint, Opcode longJump) {}

    protected final MachineFunction function;
    protected final FrameDemands demands;
    protected final StackProbing probing;

    /** Whether the function saves nothing, and has no objects. */
    protected final boolean isNaked;

    /** Whether a return or a tail call leaves the stack pointer elsewhere than it was on entry. */
    protected final boolean exitsMoveStack;

    protected Builder builder;

    private final Machine machine;

    protected LinkedFrameWriter(PassContext context, FrameLowering.Contents contents, Machine machine) {
        this.machine = machine;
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

    protected abstract void expandLongJump(Instruction jump);

    /** Whether the stack pointer is a known distance from the canonical frame address. */
    protected final boolean isFixed() {
        return !demands.isDynamic() && !demands.realigns();
    }

    /** Whether inline assembly names a reserved register among its clobbers; {@code registerOf} reads their codes. */
    protected final boolean assemblyDestroys(int register, ToIntFunction<String> registerOf) {
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.attachment() instanceof AssemblyText text
                        && text.otherClobbers().stream().anyMatch(code -> registerOf.applyAsInt(code) == register)) {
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
                    ? new FrameLowering.Address(machine.stackPointer(), position + size())
                    : new FrameLowering.Address(machine.framePointer(), position + framePointerDepth());
        }
        boolean movesWithStack =
                object.kind() == FrameObject.Kind.OUTGOING || object.kind() == FrameObject.Kind.DYNAMIC;
        if (movesWithStack || !demands.isDynamic()) {
            return new FrameLowering.Address(machine.stackPointer(), position);
        }
        return demands.realigns()
                ? new FrameLowering.Address(machine.basePointer(), position)
                : new FrameLowering.Address(machine.framePointer(), position + framePointerDepth() - size());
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
                : new FrameLowering.Address(machine.stackPointer(), object.offset() + within);
    }

    @Override
    public final void finish(Instruction instruction) {
        if (!instruction.isPlaced() || instruction.has(Property.RETURNS)) {
            return;
        }
        if (instruction.opcode() == machine.resumePoint()) {
            CpuFrameLowering.expandResumePoint(builder, instruction);
            if (demands.hasBasePointer()) {
                recoverBasePointer();
            }
        } else if (instruction.opcode() == machine.longJump()) {
            expandLongJump(instruction);
        } else if (instruction.operation() == Operation.INLINE_ASSEMBLY) {
            checkWrittenRegisters(instruction);
        } else if (CpuFrameLowering.stackChange(instruction) > 0) {
            // The callee has removed its arguments, whose room must be back before anything uses the stack pointer.
            CpuFrameLowering.afterCall(builder, instruction);
            add(machine.stackPointer(), machine.stackPointer(), -CpuFrameLowering.stackChange(instruction));
        }
    }

    private void checkWrittenRegisters(Instruction assembly) {
        for (int index = 0; index < assembly.operandCount(); index++) {
            int written =
                    Operand.isDefinition(assembly.operand(index)) ? assembly.register(index) : Operand.NO_REGISTER;
            if ((demands.hasFramePointer() && written == machine.framePointer())
                    || (demands.hasBasePointer() && written == machine.basePointer())) {
                throw assembly.unsupported("this needs a register that the function's stack frame has taken");
            }
        }
    }
}
