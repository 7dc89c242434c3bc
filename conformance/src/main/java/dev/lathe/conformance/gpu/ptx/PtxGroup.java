package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Runs one group. Each thread runs alone for as long as it can, which is the schedule that is most likely to show a
 * missing barrier.
 */
final class PtxGroup {
    /** Ends a thread's turn, so that one which spins on a lock lets the holder run. */
    private static final int TURN = 20_000;

    private static final long INSTRUCTION_LIMIT = 100_000_000;

    final PtxLaunch launch;
    final int index;
    private final MemoryRegion shared;
    private final MemoryRegion dynamicShared;
    private final List<PtxThread> threads = new ArrayList<>();

    PtxGroup(PtxLaunch launch, int index) {
        this.launch = launch;
        this.index = index;
        int declared = launch.program.image(PtxSpace.SHARED).bytes().length;
        shared = MemoryRegion.uninitialized("shared memory", PtxSpace.SHARED.start, declared);
        dynamicShared = MemoryRegion.uninitialized(
                "dynamic shared memory", PtxProgram.DYNAMIC_SHARED_START, launch.request.sharedBytes());
    }

    MemoryRegion regionOf(PtxSpace space, long address) {
        if (space != PtxSpace.SHARED) {
            return launch.regionOf(space, address);
        }
        return address >= dynamicShared.base() ? dynamicShared : shared;
    }

    /** Runs the kernel, and tells how many instructions its threads executed. */
    long run(PtxFunction kernel) {
        for (int thread = 0; thread < launch.request.group().count(); thread++) {
            threads.add(new PtxThread(this, thread, kernel));
        }
        long executed = 0;
        while (!threads.stream().allMatch(PtxThread::hasExited)) {
            long before = executed;
            for (PtxThread thread : threads) {
                executed += thread.run(TURN);
            }
            if (!endMeetings() && executed == before) {
                throw new DeviceFault("the threads of group " + index + " wait for each other");
            }
            if (executed > INSTRUCTION_LIMIT) {
                throw new DeviceFault("group " + index + " does not end");
            }
        }
        return executed;
    }

    private boolean endMeetings() {
        boolean isAtBarrier = threads.stream()
                .allMatch(thread -> thread.hasExited() || (thread.meeting != null && thread.meeting.isBarrier()));
        boolean anyEnded = isAtBarrier;
        for (int first = 0; first < threads.size(); first += PtxThread.WARP_SIZE) {
            List<PtxThread> warp = threads.subList(first, Math.min(first + PtxThread.WARP_SIZE, threads.size()));
            if (isAtBarrier) {
                passBarrier(warp);
            }
            for (PtxThread thread : warp) {
                anyEnded |= thread.meeting != null && !thread.meeting.isBarrier() && tryToEnd(thread.meeting, warp);
            }
        }
        return anyEnded;
    }

    private static void passBarrier(List<PtxThread> warp) {
        Set<PtxStatement> aligned = new HashSet<>();
        for (PtxThread thread : warp) {
            if (thread.meeting != null && thread.meeting.kind() == PtxMeeting.Kind.ALIGNED_BARRIER) {
                aligned.add(thread.meeting.statement());
            }
            thread.meeting = null;
        }
        if (aligned.size() > 1) {
            throw new DeviceFault("the threads of a warp are at different aligned barriers");
        }
    }

    private static boolean tryToEnd(PtxMeeting meeting, List<PtxThread> warp) {
        int present = 0;
        long[] offers = new long[PtxThread.WARP_SIZE];
        for (PtxThread thread : warp) {
            boolean isMember = ((meeting.members() >> thread.lane()) & 1) != 0;
            if (thread.meeting != null && meeting.joins(thread.meeting)) {
                if (!isMember) {
                    throw new DeviceFault("lane " + thread.lane() + " is not in its own member mask");
                }
                present |= 1 << thread.lane();
                offers[thread.lane()] = thread.meeting.offer();
            } else if (isMember && !thread.hasExited() && meeting.kind() == PtxMeeting.Kind.WARP) {
                return false;
            }
        }
        for (PtxThread thread : warp) {
            if (((present >> thread.lane()) & 1) != 0) {
                Objects.requireNonNull(thread.meeting).ending().run(present, offers);
                thread.meeting = null;
            }
        }
        return true;
    }
}
