package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.amdgpu.DecodedInstruction.Unit;
import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Follows the accesses of a wave that may still be under way. It assumes that each takes as long as the waits allow, and
 * objects when an instruction touches a register whose load has not certainly arrived.
 */
final class WaitTracker {
    enum Counter {
        VECTOR_MEMORY,
        SHARED_AND_SCALAR,
        VECTOR_STORES
    }

    /** One access as one counter counts it. Those that are in order finish in order among themselves. */
    private record Pending(DecodedInstruction instruction, boolean isInOrder) {}

    private final IsaFamily family;
    private final List<List<Pending>> pending = Stream.of(Counter.values())
            .<List<Pending>>map(_ -> new ArrayList<>())
            .toList();
    private final BitSet awaited = new BitSet();

    WaitTracker(IsaFamily family) {
        this.family = family;
    }

    /** Checks the operands of the next instruction, and counts it if it is an access. */
    void check(DecodedInstruction instruction) {
        if (awaited.intersects(instruction.reads) || awaited.intersects(instruction.writes)) {
            pending.forEach(accesses -> accesses.forEach(access -> checkAgainst(access, instruction)));
        }
        Counter vector = family == IsaFamily.RDNA3 && instruction.writes.isEmpty()
                ? Counter.VECTOR_STORES
                : Counter.VECTOR_MEMORY;
        switch (instruction.unit) {
            case SCALAR_MEMORY -> count(Counter.SHARED_AND_SCALAR, instruction, false);
            case SHARED_MEMORY -> count(Counter.SHARED_AND_SCALAR, instruction, true);
            case GLOBAL_MEMORY, SCRATCH_MEMORY -> count(vector, instruction, true);
            case FLAT_MEMORY -> {
                count(vector, instruction, family == IsaFamily.RDNA3);
                count(Counter.SHARED_AND_SCALAR, instruction, family == IsaFamily.RDNA3);
            }
            default -> {}
        }
    }

    private void count(Counter counter, DecodedInstruction instruction, boolean isInOrder) {
        pending.get(counter.ordinal()).add(new Pending(instruction, isInOrder));
        awaited.or(instruction.writes);
    }

    private static void checkAgainst(Pending access, DecodedInstruction instruction) {
        DecodedInstruction load = access.instruction;
        boolean arrivesLater = access.isInOrder
                && (load.unit == instruction.unit || (load.unit.isVectorMemory() && instruction.unit.isVectorMemory()));
        for (int register : load.writes.stream().toArray()) {
            boolean isRead = instruction.reads.get(register);
            if (isRead || (instruction.writes.get(register) && !arrivesLater)) {
                throw new DeviceFault("missing wait: %s is %s before the result of %s has arrived"
                        .formatted(WaveRegisters.name(register), isRead ? "read" : "written", load.name.shown()));
            }
        }
    }

    /** Waits until a counter is no more than a number. */
    void waitFor(Counter counter, int most) {
        List<Pending> accesses = pending.get(counter.ordinal());
        boolean isNoWait = most >= (counter == Counter.SHARED_AND_SCALAR ? family.pick(15, 63) : 63);
        if (isNoWait || accesses.isEmpty()) {
            return;
        }
        // An access is done if it could not be under way without more than so many being.
        int later = 0;
        for (int i = accesses.size() - 1; i >= 0; i--) {
            if (most == 0 || (accesses.get(i).isInOrder && later++ >= most)) {
                accesses.remove(i);
            }
        }
        awaited.clear();
        pending.forEach(remaining -> remaining.forEach(access -> awaited.or(access.instruction.writes)));
    }

    /** At a barrier, the other waves must be able to see what this one has stored. */
    void checkStoresAreVisible(boolean includesGlobalMemory) {
        for (List<Pending> accesses : pending) {
            for (Pending access : accesses) {
                DecodedInstruction store = access.instruction;
                boolean matters =
                        store.unit == Unit.SHARED_MEMORY || (includesGlobalMemory && store.unit == Unit.GLOBAL_MEMORY);
                if (matters && !store.storedData.isEmpty()) {
                    throw new DeviceFault("missing wait: " + store.name.shown() + " may not be done at the barrier");
                }
            }
        }
    }
}
