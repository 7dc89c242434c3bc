package dev.lathe.conformance.gpu;

import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.conformance.gpu.device.LaunchResult;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Runs the kernels of a module on a device, and compares what they compute with what they should. */
public final class Trial {
    private final List<String> failures = new ArrayList<>();
    private final double tolerance;
    private long cost;

    private Trial(double tolerance) {
        this.tolerance = tolerance;
    }

    public static Trial simulate(KernelModule module, Gpu gpu, Backend backend) {
        return run(module, gpu, gpu.simulator(backend.compile(gpu, module.ir(gpu))));
    }

    /** Makes a failure of code that cannot be compiled or loaded, so that a command can go on to the next module. */
    static Trial attempt(Supplier<Trial> trial) {
        try {
            return trial.get();
        } catch (DeviceFault | AssertionError notRunnable) {
            Trial failed = new Trial(0);
            failed.failures.add(String.valueOf(notRunnable.getMessage()));
            return failed;
        }
    }

    public static Trial run(KernelModule module, Gpu gpu, Device device) {
        Trial trial = new Trial(module.tolerance());
        ByteBuffer remaining = ByteBuffer.wrap(module.expected(gpu));
        for (KernelLaunch launch : module.launches()) {
            List<byte[]> expected = new ArrayList<>();
            for (LaunchArgument buffer : launch.buffers()) {
                expected.add(buffer.bytes());
                remaining.get(expected.getLast());
            }
            trial.launch(device, launch, expected);
        }
        return trial;
    }

    /** A line for each buffer that is wrong, and for each launch that ended in a fault. */
    public List<String> failures() {
        return List.copyOf(failures);
    }

    /** The sum of what the launches cost. */
    public long cost() {
        return cost;
    }

    private void launch(Device device, KernelLaunch launch, List<byte[]> expected) {
        try {
            LaunchResult result = device.run(launch);
            cost += result.cost();
            for (int i = 0; i < expected.size(); i++) {
                String name = launch.kernel() + ": buffer " + i;
                compare(
                        name,
                        launch.buffers().get(i).element(),
                        result.buffers().get(i),
                        expected.get(i));
            }
        } catch (DeviceFault fault) {
            failures.add(launch.kernel() + ": " + fault.getMessage());
        }
    }

    private void compare(String name, ElementType type, byte[] actual, byte[] expected) {
        MemoryRegion actualMemory = new MemoryRegion(name, 0, actual);
        MemoryRegion expectedMemory = new MemoryRegion(name, 0, expected);
        List<String> differences = new ArrayList<>();
        for (int offset = 0; offset < expected.length; offset += type.bytes()) {
            long got = actualMemory.load(offset, type.bytes());
            long wanted = expectedMemory.load(offset, type.bytes());
            if (got != wanted && !(type.isFloat() && areClose(type.toDouble(got), type.toDouble(wanted)))) {
                differences.add(
                        "[%d] is %s, not %s".formatted(offset / type.bytes(), show(type, got), show(type, wanted)));
            }
        }
        if (!differences.isEmpty()) {
            List<String> first = differences.subList(0, Math.min(3, differences.size()));
            failures.add(name + " has " + differences.size() + " wrong elements: " + String.join("; ", first));
        }
    }

    /** Machines differ in the bits of a NaN. */
    private boolean areClose(double got, double wanted) {
        return (Double.isNaN(got) && Double.isNaN(wanted)) || Math.abs(got - wanted) < tolerance * Math.abs(wanted);
    }

    private static String show(ElementType type, long value) {
        return type.isFloat() ? Double.toString(type.toDouble(value)) : "0x" + Long.toHexString(value);
    }
}
