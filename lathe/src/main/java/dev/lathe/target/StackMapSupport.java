package dev.lathe.target;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.support.ByteList;

/** What stack maps, patchpoints and statepoints ask of a machine: in the main, how to write a call. */
public interface StackMapSupport {
    /** The registers that a patch may destroy before it has read any value. The call sequence uses no others. */
    RegisterSet scratchRegisters();

    /** The size of a patchpoint's call sequence, whatever its callee. It ends with the call. */
    int callSequenceBytes();

    /** How many bits an address may have that the sequence calls. */
    default int addressBits() {
        return Long.SIZE;
    }

    /** Adds the sequence that calls an absolute address. */
    void addCallSequence(ByteList code, long address);

    /** Writes the sequence that calls a symbol. It must not pass through a stub, which may destroy registers. */
    void writeCallSequence(Symbol callee, Output output);

    /** Writes the ordinary call of a statepoint, whose first operand is a symbol or a register. */
    void writeCall(Instruction statepoint, Output output);

    void addNops(ByteList code, int count);

    /** Corrects the registers that are live or reserved after a patchpoint, as by removing the program counter. */
    RegisterSet adjustLiveOuts(RegisterSet live);

    /**
     * The bytes of a patchpoint of this size that calls an absolute address, or nothing if that is 0.
     *
     * @throws IllegalArgumentException if the call does not fit
     */
    default byte[] patch(long address, int size) {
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
