package dev.lathe.target;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What {@code -mcpu=native} goes by. Pure Java cannot ask the processor, so this asks Linux. */
public final class KernelProcessorInfo {
    private KernelProcessorInfo() {}

    /** The words of the first line of {@code /proc/cpuinfo} that has this heading; none if there is no such line. */
    public static List<String> features(String heading) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), StandardCharsets.ISO_8859_1)) {
            return List.of(lines.filter(line -> line.startsWith(heading))
                    .findFirst()
                    .orElse("")
                    .split(" ", -1));
        } catch (IOException | UncheckedIOException unavailable) {
            return List.of();
        }
    }
}
