package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.Input;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.diagnostic.UnsupportedInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.opentest4j.TestAbortedException;

/**
 * Runs the self-checking programs that the processors run, each as one thread in the simulators. They exercise the
 * calling convention, frames and data far more than kernels do. Those that need a C library or an operating system are
 * left out, and those that a GPU refuses are skipped with the reason.
 */
final class GpuRunFilesTest {
    private static final Path FOLDER = Path.of("../lathe/src/test/run");
    private static final Pattern NEEDS_A_HOST = Pattern.compile(
            "^; (targets|host|with|library|link|output|signal):|^declare (?!.*@llvm\\.)|^@.*\\bextern|\\basm\\b",
            Pattern.MULTILINE);

    private static final String KERNEL = """

            define spir_kernel void @run_main(ptr %status) {
              %result = call i32 @main()
              store i32 %result, ptr %status
              ret void
            }
            """;

    @TestFactory
    List<DynamicTest> eachProgramReturnsZero() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.walk(FOLDER)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".ll"))
                    .sorted()
                    .toList()) {
                String text = Files.readString(file, StandardCharsets.ISO_8859_1);
                if (text.contains("i32 @main()") && !NEEDS_A_HOST.matcher(text).find()) {
                    addTests(FOLDER.relativize(file).toString(), text, tests);
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static void addTests(String name, String text, List<DynamicTest> tests) {
        // On AMDGPU the address of a stack object has another type.
        for (Gpu gpu : text.contains(" alloca ") ? List.of(Gpu.SM_80) : List.of(Gpu.SM_80, Gpu.GFX942, Gpu.GFX1100)) {
            for (int level : List.of(0, 2)) {
                tests.add(DynamicTest.dynamicTest(
                        name + " " + gpu.label() + " -O" + level, () -> check(text, gpu, level)));
            }
        }
    }

    private static void check(String text, Gpu gpu, int level) {
        byte[] code;
        try {
            code = Backend.compile(
                    gpu.compiler().withOptimizationLevel(level), gpu, Input.ofText("program.ll", text + KERNEL));
        } catch (UnsupportedInputException refusal) {
            throw new TestAbortedException(refusal.reason());
        }
        GridSize one = new GridSize(1, 1, 1);
        byte[] unset = {-1, -1, -1, -1};
        KernelLaunch launch =
                new KernelLaunch("run_main", one, one, 0, List.of(LaunchArgument.buffer(ElementType.I32, unset)));
        assertThat(TestDevice.run(gpu, code, launch).buffers().getFirst())
                .as("the number of the check that failed")
                .containsOnly(0);
    }
}
