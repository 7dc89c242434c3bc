package dev.lathe.target;

import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.StackMapSite;
import dev.lathe.object.Expression;
import dev.lathe.object.FrameConvention;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;
import dev.lathe.support.ByteList;
import java.util.function.ToIntFunction;

/** An emitter that writes bytes and text by the same steps, so that they cannot disagree on a sequence. */
public abstract class CpuEmitter implements InstructionEmitter {
    private final int elfMachine;
    private final int pointerSize;
    private final FrameConvention frameConvention;

    protected CpuEmitter(int elfMachine, int pointerSize, FrameConvention frameConvention) {
        this.elfMachine = elfMachine;
        this.pointerSize = pointerSize;
        this.frameConvention = frameConvention;
    }

    /** Writes a row of the machine's table, or the sequence of one of its pseudo-instructions. */
    protected abstract void writeSelected(Instruction instruction, Output output);

    /** A copy no longer says how much of its register matters, so it moves all of it. */
    protected abstract void writeCopy(int destination, int source, Output output);

    protected abstract void writeInlineAssembly(Instruction statement, Output output);

    @Override
    public final void encode(Instruction instruction, ObjectOutput output) {
        emit(instruction, output);
    }

    @Override
    public final void print(Instruction instruction, TextOutput output) {
        emit(instruction, output);
    }

    /** A symbol's operand, with its modifier and its offset. */
    public static Expression expression(Instruction instruction, int index) {
        long operand = instruction.operand(index);
        return Expression.of(instruction.symbol(index), Operand.modifier(operand), Operand.offset(operand));
    }

    /** The first operands, as the numbers of registers and the values of immediates. An absent one is no register. */
    protected static long[] values(Instruction instruction, int count) {
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            long operand = instruction.operand(index);
            values[index] = Operand.isImmediate(operand) ? instruction.immediate(index) : Operand.register(operand);
        }
        return values;
    }

    /** Pads with the instruction that does nothing, after zeros if its size does not divide the count. */
    protected static void addRepeated(ByteList code, int count, int nop, int size) {
        code.addRepeated(0, count % size);
        for (int left = count / size; left > 0; left--) {
            code.add(nop, size);
        }
    }

    /** Whether a function's code may be as long as a jump reaches, given the most that each row or sequence takes. */
    public static boolean mayOutreach(MachineFunction function, int reach, ToIntFunction<Opcode> mostBytes) {
        long bytes = 0;
        for (Block block : function.blocks()) {
            bytes += block.alignment();
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                bytes += mostBytes.applyAsInt(cursor.opcode());
                bytes += cursor.attachment() instanceof StackMapSite site ? site.bytes() : 0;
                bytes += cursor.attachment() instanceof AssemblyText text ? text.mostBytes(reach) : 0;
            }
        }
        return bytes >= reach;
    }

    private void emit(Instruction instruction, Output output) {
        if (instruction.opcode().id() >= 0) {
            writeSelected(instruction, output);
        } else if (instruction.isCopy()) {
            writeCopy(instruction.register(0), instruction.register(1), output);
        } else if (instruction.operation() == Operation.INLINE_ASSEMBLY) {
            writeInlineAssembly(instruction, output);
        } else {
            throw new IllegalStateException(instruction + " was not selected");
        }
    }

    @Override
    public final int elfMachine() {
        return elfMachine;
    }

    @Override
    public final int pointerSize() {
        return pointerSize;
    }

    @Override
    public final FrameConvention frameConvention() {
        return frameConvention;
    }
}
