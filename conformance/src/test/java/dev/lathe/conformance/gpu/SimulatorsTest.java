package dev.lathe.conformance.gpu;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.lathe.conformance.gpu.amdgpu.AmdgpuSimulator;
import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.LaunchResult;
import dev.lathe.conformance.gpu.ptx.PtxInterpreter;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The simulators earn their place as judges by running llc's code, with all of their checks on. */
@Execution(ExecutionMode.CONCURRENT)
final class SimulatorsTest {
    @TestFactory
    Stream<DynamicTest> llcsBuildsOfTheTestKernelsComputeWhatTheCpuDoes() {
        return KernelTests.of(SourceKernel.comparable(), KernelTests.DISTINCT_GPUS, Backend.LLC);
    }

    @TestFactory
    Stream<DynamicTest> soDoItsBuildsOfRandomKernels() {
        return KernelTests.of(RandomKernels.between(0, 10), KernelTests.DISTINCT_GPUS, Backend.LLC);
    }

    /** The two simulators and the two builds have nothing in common but the source. */
    @Tag("slow")
    @Test
    void bothAgreeOnClblast() {
        for (ClblastRoutine routine : ClblastRoutine.all()) {
            assertThat(routine.expected(Gpu.GFX942)).as(routine.name()).isEqualTo(routine.expected(Gpu.SM_80));
        }
    }

    @Test
    void aWrongElementIsAFailure() {
        SourceKernel kernel = SourceKernel.named("saxpy");
        Device right = Gpu.SM_80.simulator(Backend.LLC.compile(Gpu.SM_80, kernel.ir(Gpu.SM_80)));
        Device offByOneBit = launch -> {
            LaunchResult result = right.run(launch);
            result.buffers().get(1)[4 * 190] ^= 1;
            return result;
        };
        assertThat(Trial.run(kernel, Gpu.SM_80, offByOneBit).failures())
                .singleElement()
                .asString()
                .startsWith("saxpy: buffer 1 has 1 wrong elements: [190] is ");
    }

    @Test
    void theSimulatorsUseNothingOfTheCompiler() {
        noClasses()
                .should()
                .dependOnClassesThat(
                        resideInAPackage("dev.lathe..").and(resideOutsideOfPackage("dev.lathe.conformance..")))
                .check(new ClassFileImporter()
                        .importPackagesOf(Device.class, PtxInterpreter.class, AmdgpuSimulator.class));
    }
}
