package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.conformance.gpu.device.GpuFolder;
import dev.lathe.testing.Commands;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command for a real GPU, against a mock of the driver. */
final class HardwareCommandTest {
    @TempDir
    Path folder;

    @Test
    void comparesResultsAndTimes() {
        assertThat(run(0, mock(), "saxpy"))
                .containsExactly(
                        "on Mock GPU 0, as sm_80",
                        "ok saxpy 3000 nanoseconds, llc 2000",
                        "nanoseconds: 1.500 of llc's (geometric mean of 1; worst 1.50, saxpy)");
    }

    @Test
    void executesOneBuildAlone() {
        assertThat(run(0, List.of("execute", "sm_80", "-O0", "--driver", mock().toString(), "saxpy")))
                .containsExactly("on Mock GPU 0", "ok sm_80 saxpy: 3000 nanoseconds");
    }

    @Test
    void aWrongResultFails() {
        assertThat(run(1, mock("-DSPOIL"), "saxpy"))
                .filteredOn(line -> line.startsWith("FAIL"))
                .singleElement()
                .asString()
                .startsWith("FAIL Lathe saxpy: saxpy: buffer 1 has 1 wrong elements: [5] is ");
    }

    @Test
    void anErrorOfTheDriverFails() {
        assertThat(run(1, mock(), "scan"))
                .contains("FAIL Lathe scan: scan: cuModuleGetFunction failed with CUDA_ERROR_NOT_FOUND");
    }

    @Test
    void isSkippedWithoutAGpu() {
        assertThat(run(0, mock("-DNO_DEVICE"), "saxpy"))
                .containsExactly("skipped: there is no NVIDIA GPU (cuInit failed with CUDA_ERROR_NO_DEVICE)");
    }

    @Test
    void isSkippedWithoutADriver() {
        Path absent = folder.resolve("absent.so");
        assertThat(run(0, absent, "saxpy"))
                .containsExactly("skipped: there is no NVIDIA GPU (" + absent + " cannot be loaded)");
    }

    private Path mock(String... flags) {
        Path library = folder.resolve("libcuda.so");
        Commands.tool(
                "clang-22", "-shared", "-fPIC", List.of(flags), GpuFolder.file("mock-libcuda.c"), "-lm", "-o", library);
        return library;
    }

    private static List<String> run(int expectedStatus, Path driver, String kernel) {
        return run(expectedStatus, List.of("hardware", "--driver", driver.toString(), kernel));
    }

    private static List<String> run(int expectedStatus, List<String> arguments) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = GpuCommand.run(arguments, new PrintStream(output, true, StandardCharsets.UTF_8));
        String text = output.toString(StandardCharsets.UTF_8);
        assertThat(status).as(text).isEqualTo(expectedStatus);
        return text.replaceAll(" +", " ").lines().toList();
    }
}
