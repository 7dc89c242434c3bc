package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.amdgpu.DecodedInstruction.Unit;
import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** The three cases in which gfx1100 reads a stale value unless {@code s_waitcnt_depctr} comes between. */
final class Rdna3HazardChecker {
    private static final int HISTORY = 20;

    private final boolean isWave64;

    /** The latest vector operations and scalar writes of {@code exec} that may be under way, the last one first. */
    private final Deque<DecodedInstruction> recent = new ArrayDeque<>();

    /** The mask that the vector unit read with its last access to scalar operands. */
    private final BitSet heldMask = new BitSet();

    /** The registers that the scalar unit overwrote while they were held. */
    private final BitSet overwrittenMask = new BitSet();

    Rdna3HazardChecker(int waveSize) {
        isWave64 = waveSize == 64;
    }

    void check(DecodedInstruction instruction) {
        if (isWave64) {
            checkMaskWrite(instruction);
        }
        if (instruction.unit == Unit.VECTOR) {
            checkTranscendentalUse(instruction);
            if (isWave64) {
                checkPartialForwarding(instruction);
            }
        }
        boolean waitsForVectorResults = instruction.is("waitcnt_depctr") && instruction.immediate >> 12 == 0;
        if (waitsForVectorResults || instruction.unit.isVectorMemory() || instruction.unit == Unit.SHARED_MEMORY) {
            recent.clear();
        } else if (instruction.unit == Unit.VECTOR || (isWave64 && setsExec(instruction) && !startsWithExec())) {
            recent.addFirst(instruction);
            if (recent.size() > HISTORY) {
                recent.removeLast();
            }
        }
    }

    private static boolean setsExec(DecodedInstruction instruction) {
        return instruction.unit == Unit.SCALAR && instruction.writes.get(WaveRegisters.EXEC);
    }

    private boolean startsWithExec() {
        return !recent.isEmpty() && setsExec(recent.getFirst());
    }

    /** A transcendental result is not ready until six vector operations, or two transcendental ones, have followed. */
    private void checkTranscendentalUse(DecodedInstruction reader) {
        int operations = 0;
        int transcendentals = 0;
        for (DecodedInstruction earlier : recent) {
            if (operations > 5 || transcendentals > 1) {
                return;
            }
            if (earlier.isTranscendental && earlier.writes.intersects(reader.reads)) {
                throw new DeviceFault("missing hazard gap: the result of " + earlier.name.shown() + " is not ready");
            }
            operations += earlier.unit == Unit.VECTOR ? 1 : 0;
            transcendentals += earlier.isTranscendental ? 1 : 0;
        }
    }

    /** Two sources go wrong if they were written shortly before and shortly after a change of {@code exec}. */
    private void checkPartialForwarding(DecodedInstruction reader) {
        List<BitSet> unwritten = new ArrayList<>(reader.vectorSources);
        int operations = 0;
        int laterWrite = -1;
        boolean hasPassedExec = false;
        for (DecodedInstruction earlier : recent) {
            if (laterWrite < 0 ? operations > 4 : operations - laterWrite > 3) {
                return;
            }
            if (setsExec(earlier)) {
                hasPassedExec = laterWrite >= 0;
                continue;
            }
            if (unwritten.removeIf(earlier.writes::intersects)) {
                if (hasPassedExec) {
                    throw new DeviceFault("missing hazard gap: sources were written on both sides of a change of exec");
                }

                laterWrite = laterWrite < 0 ? operations : laterWrite;
            }
            operations++;
        }
    }

    /** A scalar write to a mask that the vector unit still holds is not safe to read. */
    private void checkMaskWrite(DecodedInstruction instruction) {
        if (instruction.reads.intersects(overwrittenMask)) {
            throw new DeviceFault("missing hazard gap: a lane mask was overwritten while the vector unit held it");
        }
        if (instruction.is("waitcnt_depctr") && (instruction.immediate & 1) == 0) {
            overwrittenMask.clear();
            heldMask.clear();
        } else if (instruction.unit == Unit.SCALAR) {
            instruction.writes.stream().filter(heldMask::get).forEach(overwrittenMask::set);
        } else if (instruction.unit == Unit.VECTOR) {
            if (readsScalar(instruction)) {
                heldMask.clear();
                heldMask.or(instruction.masks);
                heldMask.clear(WaveRegisters.EXEC, WaveRegisters.EXEC + 2);
            }
            heldMask.andNot(instruction.writes);
        }
    }

    private static boolean readsScalar(DecodedInstruction instruction) {
        return instruction.hasLiteral || instruction.reads.previousSetBit(WaveRegisters.EXEC - 1) >= 0;
    }
}
