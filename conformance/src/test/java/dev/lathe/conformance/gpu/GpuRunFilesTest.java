package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.conformance.gpu.device.LaunchResult;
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
 * Runs the self-checking programs that the processors run, each as one thread in the PTX simulator. They exercise the
 * calling convention, frames and data far more than kernels do. Those that need a C library or an operating system are
 * left out, and those that a GPU refuses are skipped with the reason.
 */
final class GpuRunFilesTest {
    private static final Path FOLDER = Path.of("../lathe/src/test/run");
    private static final Pattern NEEDS_A_HOST = Pattern.compile(
            "^; (targets|host|with|library|link|output|signal):|^declare (?!.*@llvm\\.)|^@.*\\bextern|\\basm\\b",
            Pattern.MULTILINE);

    private static final String KERNEL = """

            define ptx_kernel void @run_main(ptr %status) {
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
                    for (String level : List.of("-O0", "-O2")) {
                        tests.add(DynamicTest.dynamicTest(
                                FOLDER.relativize(file) + " " + level, () -> check(text, level)));
                    }
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static void check(String text, String level) {
        Compiler compiler = Compiler.create()
                .withTarget(Gpu.SM_80.triple())
                .withOptimizationLevel(level.charAt(2) - '0')
                .withVerification(true);
        String ptx;
        try {
            ptx = compiler.toAssembly(Input.ofText("program.ll", text + KERNEL));
        } catch (UnsupportedInputException refusal) {
            throw new TestAbortedException(refusal.reason());
        }
        GridSize one = new GridSize(1, 1, 1);
        byte[] unset = {-1, -1, -1, -1};
        KernelLaunch launch =
                new KernelLaunch("run_main", one, one, 0, List.of(LaunchArgument.buffer(ElementType.I32, unset)));
        LaunchResult result =
                Gpu.SM_80.simulator(ptx.getBytes(StandardCharsets.ISO_8859_1)).run(launch);
        assertThat(result.buffers().getFirst())
                .as("the number of the check that failed")
                .containsOnly(0);
    }
}
