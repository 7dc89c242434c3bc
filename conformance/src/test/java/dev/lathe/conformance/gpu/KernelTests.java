package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Makes a test of each module on each GPU. */
public final class KernelTests {
    /** The code for sm_90 is that for sm_80 but for its header, so it is left to the slow tests. */
    public static final List<Gpu> DISTINCT_GPUS = List.of(Gpu.SM_80, Gpu.GFX942, Gpu.GFX1100, Gpu.GFX1100_WAVE64);

    private KernelTests() {}

    public static Stream<DynamicTest> of(List<? extends KernelModule> modules, List<Gpu> gpus, Backend... backends) {
        Pattern wanted = Pattern.compile(System.getProperty("lathe.only", ""));
        List<DynamicTest> tests = new ArrayList<>();
        for (KernelModule module : modules) {
            for (Gpu gpu : gpus) {
                for (Backend backend : backends) {
                    String title = module.name() + " " + gpu.label() + " " + backend;
                    tests.add(DynamicTest.dynamicTest(
                            title,
                            () -> assertThat(
                                            Trial.simulate(module, gpu, backend).failures())
                                    .as(title)
                                    .isEmpty()));
                }
            }
        }
        return tests.stream()
                .filter(test -> wanted.matcher(test.getDisplayName()).find());
    }
}
