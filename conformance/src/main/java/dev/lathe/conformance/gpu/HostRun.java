package dev.lathe.conformance.gpu;

import dev.lathe.conformance.DownloadCache;
import dev.lathe.conformance.gpu.device.GpuFolder;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.testing.Commands;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs kernels on the CPU, built by clang, through {@code host.c}. */
final class HostRun {
    private HostRun() {}

    /**
     * The contents of all buffers after the launches.
     *
     * @param name tells this version of the kernels from all others
     * @param sources gives the arguments with which clang compiles a function {@code enter_KERNEL} for each kernel
     */
    static byte[] results(String name, List<KernelLaunch> launches, Supplier<List<Object>> sources) {
        Path host = host();
        byte[] requests = encode(launches);
        String version = GpuFiles.digest(host.getFileName(), Arrays.hashCode(requests));
        return GpuFiles.read(DownloadCache.get("gpu/expected/" + name + "." + version, draft -> {
            Path library = draft.resolveSibling("kernels.so");
            Commands.tool("clang-22", sources.get(), "-shared", "-fPIC", "-fuse-ld=lld", "-lm", "-o", library);
            Commands.tool(host, library, Files.write(draft.resolveSibling("launches"), requests), draft);
        }));
    }

    private static Path host() {
        Path source = GpuFolder.file("host.c");
        return DownloadCache.get(
                "gpu/host." + GpuFiles.digest(GpuFiles.text(source)),
                draft -> Commands.tool("clang-22", "-O1", "-rdynamic", "-fuse-ld=lld", source, "-o", draft));
    }

    private static byte[] encode(List<KernelLaunch> launches) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        for (KernelLaunch launch : launches) {
            writeBlob(output, ("enter_" + launch.kernel()).getBytes(StandardCharsets.UTF_8));
            for (GridSize size : List.of(launch.grid(), launch.group())) {
                IntStream.range(0, 3).forEach(axis -> writeNumber(output, size.along(axis)));
            }
            writeNumber(output, launch.arguments().size());
            for (LaunchArgument argument : launch.arguments()) {
                writeNumber(output, argument.isBuffer() ? 1 : 0);
                writeBlob(output, argument.bytes());
            }
        }
        return output.toByteArray();
    }

    private static void writeBlob(ByteArrayOutputStream output, byte[] bytes) {
        writeNumber(output, bytes.length);
        output.writeBytes(bytes);
    }

    private static void writeNumber(ByteArrayOutputStream output, int number) {
        output.writeBytes(ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(number)
                .array());
    }
}
