package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The sample of random kernels that every run of the tests takes has the shapes that it is there for. */
final class RandomKernelsTest {
    private final Path ir = RandomKernels.between(0, 50).getFirst().ir(Gpu.GFX942);

    @Test
    void hasDeepAndIrreducibleLoops() {
        String cycles = Commands.run(
                        Path.of(""), Duration.ofMinutes(1), "opt-22", "-passes=print<cycles>", "-disable-output", ir)
                .orFail()
                .errors();
        assertThat(cycles).contains("depth=3").containsPattern("entries\\(\\w+ \\w+");
    }

    @Test
    void hasBooleanPhisOfEveryKindOfInput() {
        assertThat(GpuFiles.text(ir))
                .containsPattern("phi i1 .*\\[ %")
                .containsPattern("phi i1 .*\\[ true")
                .containsPattern("phi i1 .*\\[ false")
                .containsPattern("phi i1 .*\\[ undef");
    }
}
