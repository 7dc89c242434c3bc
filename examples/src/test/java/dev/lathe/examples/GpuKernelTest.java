package dev.lathe.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.conformance.gpu.Gpu;
import dev.lathe.conformance.gpu.TestDevice;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.testing.ChildJvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what {@link GpuKernel} writes in the simulators of both vendors. */
final class GpuKernelTest {
    private static final int[] VALUES = new Random(1).ints(700).toArray();

    @Test
    void bothFilesSumTheValues(@TempDir Path folder) throws IOException {
        assertThat(ChildJvm.run(folder, List.of(), GpuKernel.class.getName(), folder)
                        .orFail()
                        .output()
                        .lines())
                .containsExactly("sum.ptx", "sum.hsaco");
        byte[] total = bytesOf(IntStream.of(VALUES).sum());
        assertThat(sum(Gpu.SM_80, Files.readAllBytes(folder.resolve("sum.ptx"))))
                .isEqualTo(total);
        assertThat(sum(Gpu.GFX942, Files.readAllBytes(folder.resolve("sum.hsaco"))))
                .isEqualTo(total);
    }

    private static byte[] sum(Gpu gpu, byte[] code) {
        List<LaunchArgument> arguments = List.of(
                LaunchArgument.buffer(ElementType.I32, bytesOf(VALUES)),
                LaunchArgument.value(bytesOf(VALUES.length)),
                LaunchArgument.buffer(ElementType.I32, bytesOf(0)));
        KernelLaunch launch = new KernelLaunch("sum", new GridSize(3, 1, 1), new GridSize(256, 1, 1), 0, arguments);
        return TestDevice.run(gpu, code, launch).buffers().getLast();
    }

    private static byte[] bytesOf(int... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(numbers);
        return bytes.array();
    }
}
