package dev.lathe.conformance.gpu;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a compiled module needs, by the vendor's or LLVM's tools.
 *
 * @param codeBytes the size of its functions, without padding; 0 for PTX
 */
record ResourceUsage(Map<String, KernelUsage> kernels, long codeBytes) {
    /**
     * What one kernel needs.
     *
     * @param registers the registers of a thread, or the vector registers of a wave
     * @param spills bytes for NVIDIA, registers of both kinds for AMD
     */
    record KernelUsage(long registers, long spills, long stackBytes) {}

    static ResourceUsage of(Gpu gpu, byte[] code) {
        try (Scratch scratch = new Scratch()) {
            Path file = Files.write(scratch.file("module"), code);
            return gpu.isNvidia() ? ofPtx(gpu, file) : ofCodeObject(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static ResourceUsage ofPtx(Gpu gpu, Path file) {
        String report = Commands.run(
                        Path.of(""),
                        Duration.ofMinutes(10),
                        "ptxas",
                        "-v",
                        "-arch=" + gpu.processor(),
                        file,
                        "-o",
                        file + ".cubin")
                .orFail()
                .errors();
        Map<String, KernelUsage> kernels = new TreeMap<>();
        Stream.of(report.split("Compiling entry function '"))
                .skip(1)
                .forEach(part -> kernels.put(
                        part.substring(0, part.indexOf('\'')),
                        new KernelUsage(
                                number(part, "Used (\\d+) registers"),
                                number(part, "(\\d+) bytes spill stores"),
                                number(part, "(\\d+) bytes stack frame"))));
        return new ResourceUsage(kernels, 0);
    }

    private static ResourceUsage ofCodeObject(Path file) {
        Map<String, KernelUsage> kernels = new TreeMap<>();
        Stream.of(Commands.tool("llvm-readelf-22", "--notes", file).split("\n  - \\."))
                .skip(1)
                .forEach(part -> kernels.put(
                        text(part, "symbol: +(\\w+)\\.kd"),
                        new KernelUsage(
                                number(part, "vgpr_count: +(\\d+)"),
                                number(part, "vgpr_spill_count: +(\\d+)") + number(part, "sgpr_spill_count: +(\\d+)"),
                                number(part, "private_segment_fixed_size: +(\\d+)"))));
        long codeBytes = Pattern.compile("(?m)^\\S+ [tTW] \\d+ (\\d+)$")
                .matcher(Commands.tool("llvm-nm-22", "--portability", "--radix=d", file))
                .results()
                .mapToLong(symbol -> Long.parseLong(symbol.group(1)))
                .sum();
        return new ResourceUsage(kernels, codeBytes);
    }

    private static long number(String report, String pattern) {
        return Long.parseLong(text(report, pattern));
    }

    private static String text(String report, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(report);
        if (!found.find()) {
            throw new IllegalStateException("no " + pattern + " in:\n" + report);
        }
        return found.group(1);
    }
}
