package dev.lathe.conformance.gpu.cuda;

import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.conformance.gpu.device.LaunchResult;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * A module on the GPU. A launch costs the nanoseconds of its fastest run. Its results are those of the first, since the
 * module's variables keep what a run left in them.
 */
public final class CudaModule implements Device, AutoCloseable {

    private static final long DEFAULT_STREAM = 0;

    private record Allocation(long address, MemorySegment contents) {}

    private final CudaDriver driver;
    private final long handle;
    private final int runs;

    CudaModule(CudaDriver driver, long handle, int runs) {
        this.driver = driver;
        this.handle = handle;
        this.runs = runs;
    }

    @Override
    public LaunchResult run(KernelLaunch launch) {
        List<Allocation> buffers = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            long function = driver.obtain("cuModuleGetFunction", handle, arena.allocateFrom(launch.kernel()));
            MemorySegment parameters =
                    arena.allocate(ValueLayout.ADDRESS, launch.arguments().size());
            for (int index = 0; index < launch.arguments().size(); index++) {
                parameters.setAtIndex(
                        ValueLayout.ADDRESS, index, pass(launch.arguments().get(index), buffers, arena));
            }
            long fastest = runFromInputs(function, launch, parameters, buffers);
            List<byte[]> results =
                    buffers.stream().map(buffer -> download(buffer, arena)).toList();
            for (int run = 1; run < runs; run++) {
                fastest = Math.min(fastest, runFromInputs(function, launch, parameters, buffers));
            }
            return new LaunchResult(results, fastest);
        } finally {
            // After a fault these fail too, which must not hide the fault.
            buffers.forEach(buffer -> driver.status("cuMemFree_v2", buffer.address));
        }
    }

    private MemorySegment pass(LaunchArgument argument, List<Allocation> buffers, Arena arena) {
        MemorySegment bytes = arena.allocateFrom(ValueLayout.JAVA_BYTE, argument.bytes());
        if (!argument.isBuffer()) {
            return bytes;
        }
        buffers.add(new Allocation(driver.obtain("cuMemAlloc_v2", bytes.byteSize()), bytes));
        return arena.allocateFrom(ValueLayout.JAVA_LONG, buffers.getLast().address);
    }

    private long runFromInputs(long function, KernelLaunch launch, MemorySegment parameters, List<Allocation> buffers) {
        for (Allocation buffer : buffers) {
            driver.call("cuMemcpyHtoD_v2", buffer.address, buffer.contents, buffer.contents.byteSize());
        }
        return timed(() -> start(function, launch, parameters));
    }

    private byte[] download(Allocation buffer, Arena arena) {
        MemorySegment copy = arena.allocate(buffer.contents.byteSize());
        driver.call("cuMemcpyDtoH_v2", copy, buffer.address, copy.byteSize());
        return copy.toArray(ValueLayout.JAVA_BYTE);
    }

    private void start(long function, KernelLaunch launch, MemorySegment parameters) {
        GridSize grid = launch.grid();
        GridSize group = launch.group();
        driver.call(
                "cuLaunchKernel",
                function,
                grid.x(),
                grid.y(),
                grid.z(),
                group.x(),
                group.y(),
                group.z(),
                launch.sharedBytes(),
                DEFAULT_STREAM,
                parameters,
                MemorySegment.NULL);
    }

    private long timed(Runnable work) {
        long before = driver.obtain("cuEventCreate", 0);
        long after = driver.obtain("cuEventCreate", 0);
        try {
            driver.call("cuEventRecord", before, DEFAULT_STREAM);
            work.run();
            driver.call("cuEventRecord", after, DEFAULT_STREAM);
            driver.call("cuEventSynchronize", after);
            float milliseconds = Float.intBitsToFloat((int) driver.obtain("cuEventElapsedTime", before, after));
            return Math.round(milliseconds * 1e6);
        } finally {
            driver.status("cuEventDestroy_v2", before);
            driver.status("cuEventDestroy_v2", after);
        }
    }

    @Override
    public void close() {
        driver.status("cuModuleUnload", handle);
    }
}
