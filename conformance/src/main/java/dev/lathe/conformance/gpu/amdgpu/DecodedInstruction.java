package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** An instruction: what it does, and what the checks of waits and hazards must know of it. */
final class DecodedInstruction {
    enum Unit {
        CONTROL,
        SCALAR,
        VECTOR,
        SCALAR_MEMORY,
        SHARED_MEMORY,
        FLAT_MEMORY,
        SCRATCH_MEMORY,
        GLOBAL_MEMORY;

        boolean isVectorMemory() {
            return this == FLAT_MEMORY || this == SCRATCH_MEMORY || this == GLOBAL_MEMORY;
        }
    }

    final OpcodeName name;
    final Unit unit;

    /** The registers that operands name. Most vector instructions also read {@code exec}, which is not listed. */
    final BitSet reads = new BitSet();

    final BitSet writes = new BitSet();

    /** The vector registers among the reads, operand by operand. */
    final List<BitSet> vectorSources = new ArrayList<>();

    /** The part of the reads that are lane masks. */
    final BitSet masks = new BitSet();

    /** The part of the reads that go to memory. */
    final BitSet storedData = new BitSet();

    /** The part of the reads that choose a lane. */
    final BitSet laneSelector = new BitSet();

    int size;
    int immediate;
    boolean hasLiteral;
    boolean isTranscendental;

    /** Whether it only advises the hardware, and could be left out. */
    boolean isHint;

    /** Whether the result goes to other bits of its register than the lowest. */
    boolean shiftsResult;

    Consumer<Wavefront> action = _ -> {};

    DecodedInstruction(OpcodeName name, Unit unit, int size) {
        this.name = name;
        this.unit = unit;
        this.size = size;
    }

    boolean is(String stem) {
        return name.stem().equals(stem);
    }

    DeviceFault unknown() {
        return new DeviceFault("unknown instruction: this form of " + name.shown());
    }
}
