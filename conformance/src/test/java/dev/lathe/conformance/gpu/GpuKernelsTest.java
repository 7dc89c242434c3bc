package dev.lathe.conformance.gpu;

import static dev.lathe.conformance.gpu.KernelTests.DISTINCT_GPUS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Lathe's builds of kernels compute the right results in the simulators. */
@Execution(ExecutionMode.CONCURRENT)
final class GpuKernelsTest {
    @TestFactory
    Stream<DynamicTest> testKernels() {
        return KernelTests.of(SourceKernel.all(), DISTINCT_GPUS, Backend.LATHE, Backend.LATHE_O0);
    }

    @TestFactory
    Stream<DynamicTest> aSampleOfRandomKernels() {
        return KernelTests.of(RandomKernels.between(0, 50), DISTINCT_GPUS, Backend.LATHE, Backend.LATHE_O0);
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> amdgpuExecutesFewMoreInstructionsThanWithLlc() {
        return DISTINCT_GPUS.stream()
                .filter(gpu -> !gpu.isNvidia())
                .map(gpu -> DynamicTest.dynamicTest(gpu.label(), () -> {
                    Ratios instructions = new Ratios();
                    for (SourceKernel kernel : SourceKernel.comparable()) {
                        instructions.add(
                                kernel.name(),
                                Trial.simulate(kernel, gpu, Backend.LATHE).cost(),
                                Trial.simulate(kernel, gpu, Backend.LLC).cost());
                    }
                    assertThat(instructions.geometricMean())
                            .as(instructions.toString())
                            .isLessThanOrEqualTo(1.20);
                }));
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> testKernelsForSm90() {
        return KernelTests.of(SourceKernel.all(), List.of(Gpu.SM_90), Backend.LATHE, Backend.LATHE_O0);
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> testKernelsThatClangLeftUnoptimized() {
        List<SourceKernel> kernels =
                SourceKernel.all().stream().map(SourceKernel::unoptimized).toList();
        return KernelTests.of(kernels, DISTINCT_GPUS, Backend.LATHE, Backend.LATHE_O0);
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> twoThousandRandomKernels() {
        return KernelTests.of(RandomKernels.between(0, 2000), DISTINCT_GPUS, Backend.LATHE, Backend.LATHE_O0);
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> clblastGivesTheResultsOfLlcsBuilds() {
        return KernelTests.of(ClblastRoutine.all(), DISTINCT_GPUS, Backend.LATHE, Backend.LATHE_O0);
    }
}
