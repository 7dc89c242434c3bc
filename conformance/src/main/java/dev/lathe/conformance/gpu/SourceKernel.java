package dev.lathe.conformance.gpu;

import dev.lathe.conformance.DownloadCache;
import dev.lathe.conformance.gpu.device.GpuFolder;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.testing.Commands;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A kernel in C++, whose file bears its name and says in comments how to launch it.
 *
 * @param level how far clang optimizes it
 */
public record SourceKernel(Path file, String level) implements KernelModule {
    /** Contracting a product and a sum would make the results depend on the compiler. */
    private static final List<String> FLAGS = List.of("-std=c++20", "-ffp-contract=off", "-Wall", "-Werror");

    /** The test kernels, optimized. */
    public static List<SourceKernel> all() {
        try (Stream<Path> files = Files.list(GpuFolder.file("kernels"))) {
            return files.sorted().map(file -> new SourceKernel(file, "-O2")).toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Those of which llc's builds are right too. */
    public static List<SourceKernel> comparable() {
        return all().stream()
                .filter(kernel -> kernel.directive("llc", "").isEmpty())
                .toList();
    }

    public static SourceKernel named(String name) {
        return new SourceKernel(GpuFolder.file("kernels/" + name + ".cpp"), "-O2");
    }

    /** The same kernel with every variable in memory, behind a generic pointer. */
    public SourceKernel unoptimized() {
        return new SourceKernel(file, "-O0");
    }

    private String kernel() {
        return file.getFileName().toString().replace(".cpp", "");
    }

    @Override
    public String name() {
        return kernel() + (level.equals("-O2") ? "" : level);
    }

    private String digest(Object... others) {
        return GpuFiles.digest(GpuFiles.text(file), GpuFiles.text(GpuFolder.file("gpu.h")), FLAGS, others);
    }

    @Override
    public Path ir(Gpu gpu) {
        return DownloadCache.get(
                "gpu/ir/%s.%s.%s.ll".formatted(name(), gpu.label(), digest(gpu.languageFlags())),
                draft -> Commands.tool(
                        "clang-22", gpu.languageFlags(), FLAGS, level, "-S", "-emit-llvm", file, "-o", draft));
    }

    @Override
    public List<KernelLaunch> launches() {
        int sharedBytes = Integer.parseInt(directive("shared", "0"));
        List<LaunchArgument> arguments = LaunchArguments.parse(directive("arguments", ""), kernel().hashCode());
        return List.of(new KernelLaunch(kernel(), size("grid"), size("group"), sharedBytes, arguments));
    }

    @Override
    public byte[] expected(Gpu gpu) {
        List<String> names = List.of("-DNAME=" + kernel(), "-DSOURCE=\"" + file.toAbsolutePath() + "\"");
        Path entry = GpuFolder.file("host-entry.cpp");
        return HostRun.results(kernel() + "." + digest(), launches(), () -> List.of(FLAGS, "-O1", names, entry));
    }

    @Override
    public double tolerance() {
        return Double.parseDouble(directive("tolerance", "0"));
    }

    private GridSize size(String name) {
        int[] sizes = Commands.split(directive(name, "") + " 1 1 1").stream()
                .mapToInt(Integer::parseInt)
                .toArray();
        return new GridSize(sizes[0], sizes[1], sizes[2]);
    }

    private String directive(String name, String otherwise) {
        Matcher line =
                Pattern.compile("^// " + name + ": (.*)", Pattern.MULTILINE).matcher(GpuFiles.text(file));
        return line.find() ? line.group(1) : otherwise;
    }
}
