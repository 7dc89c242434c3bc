package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.amdgpu.DecodedInstruction.Unit;
import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;

/**
 * The distances that CDNA 3 needs between dependent instructions, which its hardware does not enforce. They are counted
 * in wait states: one for an instruction, and one more than its operand for {@code s_nop}.
 */
final class Cdna3HazardChecker {
    private static final int LONGEST_GAP = 5;

    private record Issued(DecodedInstruction instruction, long time) {}

    private final boolean allowsReplay;
    private final Deque<Issued> recent = new ArrayDeque<>();
    private final BitSet clauseReads = new BitSet();
    private final BitSet clauseWrites = new BitSet();
    private long time;

    Cdna3HazardChecker(boolean allowsReplay) {
        this.allowsReplay = allowsReplay;
    }

    void check(DecodedInstruction instruction) {
        for (Issued earlier : recent) {
            int needed = gap(earlier.instruction, instruction);
            if (time - earlier.time < needed) {
                throw new DeviceFault("missing hazard gap: %d wait states after %s, where %d are needed"
                        .formatted(time - earlier.time, earlier.instruction.name.shown(), needed));
            }
        }
        if (allowsReplay) {
            checkClause(instruction);
        }
        time += instruction.unit == Unit.CONTROL && instruction.is("nop") ? (instruction.immediate & 15) + 1 : 1;
        recent.addLast(new Issued(instruction, time));
        while (time - recent.getFirst().time >= LONGEST_GAP) {
            recent.removeFirst();
        }
    }

    private static int gap(DecodedInstruction first, DecodedInstruction second) {
        if (first.unit.isVectorMemory()) {
            boolean isWideStore = first.storedData.cardinality() > 2;
            return isWideStore && second.unit == Unit.VECTOR && first.storedData.intersects(second.writes) ? 2 : 0;
        }
        if (first.unit != Unit.VECTOR) {
            return 0;
        }
        boolean choosesLane = second.is("readlane") || second.is("readfirstlane") || second.is("writelane");
        int gap = choosesLane && first.writes.get(WaveRegisters.EXEC) ? 4 : 0;
        for (int register = first.writes.nextSetBit(0);
                register >= 0;
                register = first.writes.nextSetBit(register + 1)) {
            if (second.reads.get(register)) {
                gap = Math.max(
                        gap, WaveRegisters.isScalar(register) ? scalarGap(register, second) : vectorGap(first, second));
            }
        }
        return gap;
    }

    /** After the vector unit has written a scalar register. */
    private static int scalarGap(int register, DecodedInstruction reader) {
        if (reader.unit.isVectorMemory()) {
            return 5;
        }
        if (reader.laneSelector.get(register) || (reader.is("div_fmas") && WaveRegisters.isVcc(register))) {
            return 4;
        }
        return reader.unit == Unit.VECTOR ? 2 : 0;
    }

    private static int vectorGap(DecodedInstruction writer, DecodedInstruction reader) {
        boolean isNotForwarded = writer.shiftsResult
                || (writer.isTranscendental && !reader.isTranscendental)
                || reader.is("readlane")
                || reader.is("readfirstlane");
        return reader.unit == Unit.VECTOR && isNotForwarded ? 1 : 0;
    }

    /** Adjacent loads of one kind are repeated together after a page fault, and must still have their addresses then. */
    private void checkClause(DecodedInstruction instruction) {
        Unit before = recent.isEmpty() ? Unit.CONTROL : recent.getLast().instruction.unit;
        boolean continues = (instruction.unit == Unit.SCALAR_MEMORY && before == Unit.SCALAR_MEMORY)
                || (instruction.unit.isVectorMemory() && before.isVectorMemory());
        if (!continues || !instruction.storedData.isEmpty()) {
            clauseReads.clear();
            clauseWrites.clear();
        }
        boolean followsLoad = !clauseWrites.isEmpty();
        if (instruction.storedData.isEmpty()) {
            clauseReads.or(instruction.reads);
            clauseWrites.or(instruction.writes);
        }
        if (followsLoad && clauseReads.intersects(clauseWrites)) {
            throw new DeviceFault("missing hazard gap: a run of loads overwrites one of its addresses");
        }
    }
}
