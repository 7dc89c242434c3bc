package dev.lathe.conformance.gpu;

import dev.lathe.conformance.DownloadCache;
import dev.lathe.testing.Commands;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** CLBlast's OpenCL kernels, which Debian's library carries as strings, and the IR that clang makes of them. */
final class ClblastSources {
    private static final int SHORTEST_SOURCE = 500;

    private final List<String> texts;

    ClblastSources() {
        Path folder = DownloadCache.debianPackage("libclblast1", List.of());
        try (Stream<Path> files = Files.walk(folder)) {
            Path library = files.filter(file -> file.getFileName().toString().startsWith("libclblast.so."))
                    .findAny()
                    .orElseThrow();
            texts = Stream.of(new String(GpuFiles.read(library), StandardCharsets.ISO_8859_1).split("\0+"))
                    .filter(text ->
                            text.length() > SHORTEST_SOURCE && text.chars().allMatch(character -> character < 128))
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String containing(String marker) {
        return texts.stream().filter(text -> text.contains(marker)).findFirst().orElseThrow();
    }

    /** The strings that define kernels, each behind the strings that it needs. */
    List<String> programs() {
        return texts.stream()
                .filter(text -> text.contains("__kernel"))
                .map(this::completed)
                .toList();
    }

    String programOf(String kernel) {
        return completed(containing("void " + kernel + "("));
    }

    private String completed(String text) {
        String common = containing("define PRECISION");
        String helpers = text.contains("void Xgemm(") ? containing("#ifndef MWG") : "";
        return text.equals(common) ? text : common + helpers + text;
    }

    /** Compiles a program with libclc's built-in functions. The name is only for people. */
    static Path ir(String name, String program, List<String> definitions, Gpu gpu) {
        List<String> flags = new ArrayList<>(gpu.openClFlags());
        flags.addAll(Commands.split("-O2 -w -S -emit-llvm -DUSE_INLINE_KEYWORD -fgnu89-inline"));
        definitions.forEach(definition -> flags.add("-D" + definition));
        for (Path library : libraries(gpu)) {
            flags.addAll(List.of("-Xclang", "-mlink-builtin-bitcode", "-Xclang", library.toString()));
        }
        return DownloadCache.get(
                "gpu/ir/%s.%s.%s.ll".formatted(name, gpu.label(), GpuFiles.digest(program, flags)), draft -> {
                    Path source = Files.writeString(draft.resolveSibling("source.cl"), program);
                    Commands.tool("clang-22", flags, source, "-o", draft);
                });
    }

    /** For NVIDIA, libclc leaves some mathematics to the toolkit's library. The kernels that the tests run need none. */
    private static List<Path> libraries(Gpu gpu) {
        Path folder = DownloadCache.debianPackage("libclc-22", List.of()).resolve("usr/lib/clc");
        if (!gpu.isNvidia()) {
            return List.of(folder.resolve("amdgcn-amd-amdhsa.bc"));
        }
        Path toolkit = Path.of(System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda"));
        return Stream.of(folder.resolve("nvptx64--nvidiacl.bc"), toolkit.resolve("nvvm/libdevice/libdevice.10.bc"))
                .filter(Files::exists)
                .toList();
    }
}
