package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.diagnostic.CompileException;
import dev.lathe.legalize.SpelledCase;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the legalizer's cases, every operation at every kind of type, in the simulators. Each sample is one thread's, so
 * the operands differ within a wave. {@code lathe.only} and {@code lathe.machine} choose cases and builds by pattern.
 */
final class GpuOperationsTest {
    private static final int SAMPLES = 8;

    /** One case in so many is run, unless a pattern chooses. */
    private static final int USUAL_STRIDE = 41;

    /** What a GPU refuses for want of a library: the arithmetic of long floats, and atomic accesses above 64 bits. */
    private static final Pattern BEYOND_A_GPU = Pattern.compile("fp128|x86_fp80|(atomic|cmpxchg).*align (16|32)");

    private static String kernelFor(SpelledCase each) {
        return """
            declare i32 @llvm.lathe.thread.id.x()
            define spir_kernel void @kernel(ptr %%buffers) {
              %%thread = call i32 @llvm.lathe.thread.id.x()
              %%own = getelementptr [%d x i8], ptr %%buffers, i32 %%thread
              call void @%s(ptr %%own) alwaysinline
              ret void
            }
            """.formatted(each.buffers().getFirst().length, each.name());
    }

    @TestFactory
    List<DynamicTest> everyOperationGivesTheReferenceResult() {
        List<SpelledCase> cases = chosenCases();
        List<DynamicTest> tests = new ArrayList<>();
        for (Gpu gpu : List.of(Gpu.SM_80, Gpu.GFX942, Gpu.GFX1100)) {
            for (int level : List.of(0, 2)) {
                String name = gpu.label() + " -O" + level;
                if (name.matches(System.getProperty("lathe.machine", ".*"))) {
                    tests.add(DynamicTest.dynamicTest(name, () -> check(cases, gpu, level)));
                }
            }
        }
        return tests;
    }

    private static List<SpelledCase> chosenCases() {
        String only = System.getProperty("lathe.only");
        Pattern pattern = Pattern.compile(only == null ? "" : only);
        List<SpelledCase> all = SpelledCase.all(SAMPLES);
        List<SpelledCase> chosen = new ArrayList<>();
        for (int index = 0;
                index < all.size();
                index += Integer.getInteger("lathe.stride", only == null ? USUAL_STRIDE : 1)) {
            SpelledCase each = all.get(index);
            if (pattern.matcher(each.toString()).find()
                    && !BEYOND_A_GPU.matcher(each.text()).find()
                    && !each.buffers().isEmpty()) {
                chosen.add(each);
            }
        }
        return chosen;
    }

    private static void check(List<SpelledCase> cases, Gpu gpu, int level) {
        Compiler compiler = gpu.compiler().withOptimizationLevel(level);
        List<String> faults = new ArrayList<>();
        for (SpelledCase each : cases) {
            try {
                Optional.ofNullable(each.fault(run(each, gpu, compiler))).ifPresent(faults::add);
            } catch (CompileException | DeviceFault failure) {
                faults.add(each + ": " + failure.getMessage());
            }
        }
        assertThat(cases).isNotEmpty();
        assertThat(faults.size()).as(() -> SpelledCase.summary(faults)).isZero();
    }

    private static ByteBuffer run(SpelledCase each, Gpu gpu, Compiler compiler) {
        List<byte[]> samples = each.buffers();
        String function = each.text().replaceFirst("define", "define internal");
        Input input = Input.ofText(each.name(), function + kernelFor(each));
        byte[] code = Backend.compile(compiler, gpu, input);
        ByteArrayOutputStream buffers = new ByteArrayOutputStream();
        samples.forEach(buffers::writeBytes);
        KernelLaunch launch = new KernelLaunch(
                "kernel",
                new GridSize(1, 1, 1),
                new GridSize(samples.size(), 1, 1),
                0,
                List.of(LaunchArgument.buffer(ElementType.U8, buffers.toByteArray())));
        return ByteBuffer.wrap(TestDevice.run(gpu, code, launch).buffers().getFirst());
    }
}
