package dev.lathe.conformance.gpu.cuda;

import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.conformance.gpu.device.LaunchResult;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A module on the GPU. A launch is repeated from the same inputs, and costs the nanoseconds of its fastest run. */
public final class CudaModule implements Device, AutoCloseable {
    private static final int RUNS = 10;
    private static final long DEFAULT_STREAM = 0;

    private record Allocation(long address, MemorySegment contents) {}

    private final CudaDriver driver;
    private final long handle;

    CudaModule(CudaDriver driver, long handle) {
        this.driver = driver;
        this.handle = handle;
    }

    @Override
    public LaunchResult run(KernelLaunch launch) {
        MemorySegment name = driver.copyOf((launch.kernel() + "\0").getBytes(StandardCharsets.UTF_8));
        long function = driver.obtain("cuModuleGetFunction", handle, name);
        List<Allocation> buffers = new ArrayList<>();
        try {
            List<MemorySegment> values = launch.arguments().stream()
                    .map(argument -> pass(argument, buffers))
                    .toList();
            MemorySegment parameters =
                    words(values.stream().mapToLong(MemorySegment::address).toArray());
            long fastest = Long.MAX_VALUE;
            for (int run = 0; run < RUNS; run++) {
                buffers.forEach(this::upload);
                fastest = Math.min(fastest, timed(() -> start(function, launch, parameters)));
            }
            return new LaunchResult(buffers.stream().map(this::download).toList(), fastest);
        } finally {
            // After a fault these fail too, which must not hide the fault.
            buffers.forEach(buffer -> driver.status("cuMemFree_v2", buffer.address));
        }
    }

    private MemorySegment pass(LaunchArgument argument, List<Allocation> buffers) {
        byte[] bytes = argument.bytes();
        if (!argument.isBuffer()) {
            return driver.copyOf(bytes);
        }
        buffers.add(new Allocation(driver.obtain("cuMemAlloc_v2", (long) bytes.length), driver.copyOf(bytes)));
        return words(buffers.getLast().address);
    }

    private MemorySegment words(long... words) {
        return driver.copyOf(MemorySegment.ofArray(words).toArray(ValueLayout.JAVA_BYTE));
    }

    private void upload(Allocation buffer) {
        driver.call("cuMemcpyHtoD_v2", buffer.address, buffer.contents, buffer.contents.byteSize());
    }

    private byte[] download(Allocation buffer) {
        MemorySegment copy = driver.copyOf(new byte[(int) buffer.contents.byteSize()]);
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
