package dev.lathe.conformance.gpu;

import dev.lathe.conformance.DownloadCache;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.testing.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The random kernels of a range of seeds, as one module. */
public final class RandomKernels implements KernelModule {
    private static final int PER_MODULE = 50;

    /** More than one wave of either size, and the last one filled in part. */
    private static final int THREADS = 72;

    private final int first;
    private final int end;
    private final String source;

    private RandomKernels(int first, int end) {
        this.first = first;
        this.end = end;
        source = "declare i32 @host_thread_x()\n"
                + IntStream.range(first, end).mapToObj(RandomKernel::generate).collect(Collectors.joining());
    }

    /** The seeds from {@code first} up to but without {@code end}, many to a module. */
    public static List<RandomKernels> between(int first, int end) {
        return IntStream.iterate(first, start -> start < end, start -> start + PER_MODULE)
                .mapToObj(start -> new RandomKernels(start, Math.min(start + PER_MODULE, end)))
                .toList();
    }

    @Override
    public String name() {
        return "random-" + first + "-" + end;
    }

    /** The module for the host, with the generator's variables turned into phis and nothing else changed. */
    private Path hostIr() {
        return DownloadCache.get("gpu/ir/%s.%s.ll".formatted(name(), GpuFiles.digest(source)), draft -> {
            Path withVariables = Files.writeString(draft.resolveSibling("variables.ll"), source);
            Commands.tool("opt-22", "-passes=mem2reg", "-S", withVariables, "-o", draft);
        });
    }

    @Override
    public Path ir(Gpu gpu) {
        String text = "target triple = \"" + gpu.triple() + "\"\n"
                + GpuFiles.text(hostIr())
                        .replaceAll("(?m)^(source_filename|; ModuleID).*\n", "")
                        .replace("define void", gpu.isNvidia() ? "define ptx_kernel void" : "define amdgpu_kernel void")
                        .replace(
                                "host_thread_x",
                                gpu.isNvidia() ? "llvm.nvvm.read.ptx.sreg.tid.x" : "llvm.amdgcn.workitem.id.x");
        return DownloadCache.get(
                "gpu/ir/%s.%s.%s.ll".formatted(name(), gpu.label(), GpuFiles.digest(text)),
                draft -> Files.writeString(draft, text));
    }

    @Override
    public List<KernelLaunch> launches() {
        return IntStream.range(first, end).mapToObj(RandomKernels::launch).toList();
    }

    private static KernelLaunch launch(int seed) {
        SplittableRandom random = new SplittableRandom(~seed);
        String arguments = "u32[%d] u32[%d] u32=%d u32=%d"
                .formatted(
                        RandomKernel.INPUT_WORDS,
                        THREADS * RandomKernel.OUTPUT_WORDS,
                        random.nextInt(),
                        random.nextInt());
        GridSize group = new GridSize(THREADS, 1, 1);
        return new KernelLaunch(
                RandomKernel.name(seed), new GridSize(1, 1, 1), group, 0, LaunchArguments.parse(arguments, seed));
    }

    @Override
    public byte[] expected(Gpu gpu) {
        String name = name() + "." + GpuFiles.digest(source);
        return HostRun.results(name, launches(), () -> List.of("-w", "-O0", hostIr(), hostEntries()));
    }

    private Path hostEntries() {
        String text = IntStream.range(first, end)
                .mapToObj(RandomKernel::name)
                .map(kernel -> "declare void @" + kernel + RandomKernel.PARAMETERS + "\n" + hostEntry(kernel))
                .collect(Collectors.joining());
        return DownloadCache.get(
                "gpu/ir/entries." + GpuFiles.digest(text) + ".ll", draft -> Files.writeString(draft, text));
    }

    /** How {@code host.c} calls a kernel. */
    private static String hostEntry(String kernel) {
        return """
                define void @enter_%1$s(ptr %%arguments) {
                  %%places = load [4 x ptr], ptr %%arguments
                  %%place0 = extractvalue [4 x ptr] %%places, 0
                  %%place1 = extractvalue [4 x ptr] %%places, 1
                  %%place2 = extractvalue [4 x ptr] %%places, 2
                  %%place3 = extractvalue [4 x ptr] %%places, 3
                  %%in = load ptr addrspace(1), ptr %%place0
                  %%out = load ptr addrspace(1), ptr %%place1
                  %%a = load i32, ptr %%place2
                  %%b = load i32, ptr %%place3
                  call void @%1$s(ptr addrspace(1) %%in, ptr addrspace(1) %%out, i32 %%a, i32 %%b)
                  ret void
                }
                """.formatted(kernel);
    }
}
