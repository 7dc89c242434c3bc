package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.GlobalMemory;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.conformance.gpu.device.LaunchResult;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * One launch. It fills in the arguments and the first registers as the runtime and the hardware would. The groups run
 * one after the other, and each wave runs alone for as long as it can, which is most likely to show a missing barrier.
 */
final class WaveDispatch {
    /** Ends a wave's turn, so that one which spins on a lock lets the holder run. */
    private static final int TURN = 20_000;

    private static final long INSTRUCTION_LIMIT = 3_000_000;

    final LoadedKernel kernel;
    final KernelLaunch launch;
    final GlobalMemory global = new GlobalMemory();
    final MachineCodeDecoder decoder;
    private final long arguments;
    private final long packet;

    WaveDispatch(LoadedKernel kernel, KernelLaunch launch) {
        this.kernel = kernel;
        this.launch = launch;
        global.map("the code object", kernel.object().image.bytes().clone());
        decoder = new MachineCodeDecoder(kernel);
        arguments = writeArguments();
        packet = writePacket();
    }

    private long writeArguments() {
        int size = (int) MemoryRegion.alignUp(kernel.metadata().number(".kernarg_segment_size"), 16);
        MemoryRegion segment = global.map(
                "the arguments", MemoryRegion.uninitialized("", 0, size).bytes());
        Deque<LaunchArgument> given = new ArrayDeque<>(launch.arguments());
        for (MetadataMap slot : kernel.metadata().maps(".args")) {
            long address = segment.base() + slot.number(".offset");
            String kind = slot.string(".value_kind");
            if (kind.startsWith("hidden_")) {
                segment.store(address, slot.number(".size"), hiddenArgument(kind));
                continue;
            }
            byte[] bytes = given.isEmpty() ? new byte[0] : global.pass(given.removeFirst());
            if (bytes.length != slot.number(".size")) {
                throw new DeviceFault(
                        "the argument at " + slot.number(".offset") + " should have " + bytes.length + " bytes");
            }
            segment.storeBytes(address, bytes);
        }
        if (!given.isEmpty()) {
            throw new DeviceFault("the metadata lists too few arguments");
        }
        return segment.base();
    }

    private long hiddenArgument(String kind) {
        int axis = kind.charAt(kind.length() - 1) - 'x';
        return switch (kind.replaceFirst("_[xyz]$", "")) {
            case "hidden_block_count" -> launch.grid().along(axis);
            case "hidden_group_size" -> launch.group().along(axis);
            case "hidden_grid_dims" -> 3;
            case "hidden_dynamic_lds_size" -> launch.sharedBytes();
            default -> 0;
        };
    }

    private long writePacket() {
        MemoryRegion memory = global.map("the dispatch packet", new byte[64]);
        memory.store(memory.base() + 2, 2, 3);
        for (int axis = 0; axis < 3; axis++) {
            int groupSize = launch.group().along(axis);
            memory.store(memory.base() + 4 + 2L * axis, 2, groupSize);
            memory.store(
                    memory.base() + 12 + 4L * axis,
                    4,
                    (long) groupSize * launch.grid().along(axis));
        }
        return memory.base();
    }

    LaunchResult run() {
        long executed = 0;
        for (int group = 0; group < launch.grid().count(); group++) {
            executed += runGroup(group);
        }
        return new LaunchResult(global.buffers(), executed);
    }

    private long runGroup(int group) {
        MemoryRegion shared = MemoryRegion.uninitialized("LDS", 0, kernel.sharedSize() + launch.sharedBytes());
        List<Wavefront> waves = new ArrayList<>();
        for (int first = 0; first < launch.group().count(); first += kernel.waveSize()) {
            Wavefront wave = new Wavefront(this, shared, "wave " + waves.size() + " of group " + group);
            setScalarInputs(wave, group);
            setLanes(wave, first);
            waves.add(wave);
        }
        long executed = 0;
        while (!waves.isEmpty()) {
            for (Wavefront wave : waves) {
                executed += wave.run(TURN);
            }
            waves.removeIf(wave -> wave.state == Wavefront.State.ENDED);
            if (waves.stream().allMatch(wave -> wave.state == Wavefront.State.AT_BARRIER)) {
                waves.forEach(wave -> wave.state = Wavefront.State.RUNNING);
            }
            if (executed > INSTRUCTION_LIMIT) {
                throw new DeviceFault("group " + group + " does not end");
            }
        }
        return executed;
    }

    private void setScalarInputs(Wavefront wave, int group) {
        // The properties' bits 1 to 4 ask for the packet, the queue, the arguments and the number of the dispatch.
        long[] pairs = {packet, 0, arguments, 0};
        int next = 0;
        for (int i = 0; i < pairs.length; i++) {
            if (kernel.wantsUserInput(i + 1)) {
                wave.setScalarPair(next, pairs[i]);
                next += 2;
            }
        }
        if (kernel.wantsUserInput(0) || kernel.wantsUserInput(5) || next > kernel.userRegisters()) {
            throw new DeviceFault("the descriptor asks for user registers that cannot be given");
        }
        next = kernel.userRegisters();
        for (int axis = 0; axis < 3; axis++) {
            if (kernel.wantsGroupId(axis)) {
                wave.scalars[next++] = launch.grid().coordinate(group, axis);
            }
        }
    }

    private void setLanes(Wavefront wave, int firstThread) {
        int lanes = Math.min(kernel.waveSize(), launch.group().count() - firstThread);
        wave.setScalarPair(WaveRegisters.EXEC, -1L >>> (64 - lanes));
        for (int lane = 0; lane < lanes; lane++) {
            int packed = 0;
            for (int axis = 0; axis < 3 && kernel.wantsThreadId(axis); axis++) {
                packed |= launch.group().coordinate(firstThread + lane, axis) << (10 * axis);
            }
            wave.lanes(WaveRegisters.FIRST_VECTOR)[lane] = packed;
        }
    }
}
