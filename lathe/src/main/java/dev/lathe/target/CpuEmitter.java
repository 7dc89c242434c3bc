package dev.lathe.target;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.object.FrameConvention;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.TextOutput;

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
