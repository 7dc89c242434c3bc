package dev.lathe.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A quick run of the readers' fuzz targets on seeded mutations. {@code ./check --fuzz} runs Jazzer on them. */
@Execution(ExecutionMode.CONCURRENT)
final class FuzzTest {
    @ParameterizedTest
    @CsvSource({"TEXT, 4000", "BITCODE, 8000", "MIR, 2000", "ASSEMBLY, 1000"})
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anyInputEndsInSuccessOrADiagnostic(FuzzTarget target, int count) throws IOException {
        List<byte[]> seeds = target.seeds();
        Mutator mutator = new Mutator(1);
        for (int run = 0; run < count; run++) {
            byte[] seed = mutator.pick(seeds);
            byte[] input = target == FuzzTarget.BITCODE ? mutator.mutateBits(seed) : mutator.mutateText(seed);
            try {
                target.run(input);
            } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError fault) {
                Path kept = Files.createDirectories(Path.of("target/fuzz")).resolve("crash-" + target);
                throw new AssertionError("the input is in " + Files.write(kept, input), fault);
            }
        }
    }
}
