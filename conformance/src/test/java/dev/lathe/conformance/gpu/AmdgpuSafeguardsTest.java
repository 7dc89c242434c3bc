package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.pipeline.Compilation;
import dev.lathe.pipeline.Inputs;
import dev.lathe.pipeline.Passes;
import dev.lathe.pipeline.Report;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.SettingsSource;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests would notice if one of the passes that only keep the code right were gone. */
final class AmdgpuSafeguardsTest {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "GFX.*")
    void withoutTheLoopCaseOfTheLaneMaskMergeResultsAreWrong(Gpu gpu) {
        assertFailsWithout("keep-loop-masks", SourceKernel.named("loop_exits"), gpu, "wrong elements");
        assertFailsWithout("keep-loop-masks", RandomKernels.between(0, 10).getFirst(), gpu, "wrong elements");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "GFX.*")
    void withoutWaitCountsALoadIsUsedTooEarly(Gpu gpu) {
        assertFailsWithout("insert-waits", SourceKernel.named("saxpy"), gpu, "missing wait");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "GFX.*")
    void withoutHazardGapsAResultIsUsedTooEarly(Gpu gpu) {
        assertFailsWithout("insert-hazard-gaps", SourceKernel.named("float_maths"), gpu, "missing hazard gap");
    }

    private static void assertFailsWithout(String pass, KernelModule module, Gpu gpu, String complaint) {
        assertThat(failuresWithout(Set.of(), module, gpu)).isEmpty();
        assertThat(failuresWithout(Set.of(pass), module, gpu)).anyMatch(failure -> failure.contains(complaint));
    }

    private static List<String> failuresWithout(Set<String> dropped, KernelModule module, Gpu gpu) {

        Settings settings = ((SettingsSource) gpu.compiler()).settings(Settings.Format.OBJECT, false);
        byte[] object = Compilation.compile(
                Inputs.read(module.name(), GpuFiles.read(module.ir(gpu)), settings.machine()),
                settings,
                new Report(),
                target -> Passes.of(target).stream()
                        .filter(pass -> !dropped.contains(pass.name()))
                        .toList());
        return Trial.run(module, gpu, gpu.simulator(Backend.link(object))).failures();
    }
}
