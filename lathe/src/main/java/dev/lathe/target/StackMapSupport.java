package dev.lathe.target;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.support.ByteList;

/** What stack maps, patchpoints and statepoints ask of a machine: in the main, how to write a call. */
public abstract class StackMapSupport {
    private final InstructionEmitter emitter;
    private final int instructionUnit;
    private final RegisterSet neverLive;

    /**
     * Starts a machine's support.
     *
     * @param instructionUnit the bytes of which the size of every instruction is a multiple
     * @param neverLive the reserved registers that hold nothing which a patch must keep
     */
    protected StackMapSupport(InstructionEmitter emitter, int instructionUnit, RegisterSet neverLive) {
        this.emitter = emitter;
        this.instructionUnit = instructionUnit;
        this.neverLive = neverLive;
    }

    /** The registers that a patch may destroy before it has read any value. The call sequence uses no others. */
    public abstract RegisterSet scratchRegisters();

    /** The size of a patchpoint's call sequence, whatever its callee. It ends with the call. */
    public abstract int callSequenceBytes();

    /** How many bits an address may have that the sequence calls. */
    public int addressBits() {
        return Long.SIZE;
    }

    /** Adds the sequence that calls an absolute address. */
    public abstract void addCallSequence(ByteList code, long address);

    /** Writes the sequence that calls a symbol. It must not pass through a stub, which may destroy registers. */
    public abstract void writeCallSequence(Symbol callee, Output output);

    /** Writes the ordinary call of a statepoint, whose first operand is a symbol or a register. */
    public abstract void writeCall(Instruction statepoint, Output output);

    protected final void addNops(ByteList code, int count) {
        if (count % instructionUnit != 0) {
            throw new UnsupportedInputException(
                    null, "the bytes of a stack map or a patchpoint must be a multiple of " + instructionUnit);
        }
        emitter.addNops(code, count);
    }

    /** Writes instructions that do nothing, as bytes in text too. */
    protected final void writeNops(int count, Output output) {
        output.bytes(patch(0, count));
    }

    /** Corrects the registers that are live or reserved after a patchpoint. */
    public RegisterSet adjustLiveOuts(RegisterSet live) {
        return live.minus(neverLive);
    }

    /**
     * The bytes of a patchpoint of this size that calls an absolute address, or nothing if that is 0.
     *
     * @throws IllegalArgumentException if the call does not fit
     */
    public byte[] patch(long address, int size) {
        ByteList code = new ByteList();
        if (address != 0) {
            addCallSequence(code, address);
        }
        if (code.size() > size) {
            throw new IllegalArgumentException(
                    "a call takes " + code.size() + " bytes, but the patchpoint has only " + size);
        }
        addNops(code, size - code.size());
        return code.toArray();
    }
}
