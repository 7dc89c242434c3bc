package dev.lathe.legalize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.testing.TestTarget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every operation at every kind of type, runs it on boundary values, and compares with the {@link Reference}. */
class EveryOperationTest {
    /** Every {@link TestTarget} takes part. These are further processors of some of them. */
    private static final Map<TestTarget, List<String>> VARIANTS = Map.of(
            TestTarget.X86_64,
            List.of("-mcpu=x86-64-v3"),
            TestTarget.AARCH64,
            List.of("-mattr=+lse"),
            TestTarget.RISCV64,
            List.of("-mattr=+zba,+zbb"));

    private static final int SAMPLES = Integer.getInteger("lathe.samples", 8);

    /** Reads the number of a case, the size of a buffer and the buffer; runs the case; writes the buffer. */
    private static final String DRIVER = """
            #include <stdio.h>
            extern void (*const cases[])(void *);
            int main(int count, char **arguments) {
                static _Alignas(64) char buffer[1 << 16];
                FILE *in = fopen(arguments[1], "rb"), *out = fopen(arguments[2], "wb");
                unsigned header[2];
                while (fread(header, sizeof header, 1, in) && fread(buffer, header[1], 1, in)) {
                    cases[header[0]](buffer);
                    fwrite(buffer, header[1], 1, out);
                }
            }
            """;

    @TempDir
    Path folder;

    @TestFactory
    List<DynamicTest> everyOperationGivesTheReferenceResult() throws IOException {
        List<SpelledCase> all = SpelledCase.all(SAMPLES);
        Files.writeString(folder.resolve("driver.c"), DRIVER);
        List<DynamicTest> tests = new ArrayList<>();
        for (TestTarget target : TestTarget.chosen()) {
            for (List<String> flags : builds(target)) {
                List<SpelledCase> cases = all.stream()
                        .filter(each -> target.hasTypesOf(each.text()) && !isMisjudged(each, flags))
                        .toList();
                String name = target.label() + " " + String.join(" ", flags);
                if (name.matches(System.getProperty("lathe.machine", ".*"))) {
                    tests.add(DynamicTest.dynamicTest(name, () -> check(cases, run(cases, target, flags))));
                }
            }
        }
        return tests;
    }

    /** qemu 7.2 lets {@code ctzw} see the upper half of its register. */
    private static boolean isMisjudged(SpelledCase each, List<String> flags) {
        return flags.getLast().contains("zbb")
                && each.text().contains("llvm.cttz")
                && each.text().contains("trunc ");
    }

    /** To save time, an emulated target's further processors are tried only with the optimizer. */
    private static List<List<String>> builds(TestTarget target) {
        List<List<String>> builds = new ArrayList<>(List.of(List.of("-O0"), List.of("-O2")));
        for (String variant : VARIANTS.getOrDefault(target, List.of())) {
            builds.add(List.of("-O2", variant));
            if (!target.isEmulated()) {
                builds.add(List.of("-O0", variant));
            }
        }
        return builds;
    }

    private static String module(List<SpelledCase> cases) {
        StringBuilder text = new StringBuilder();
        StringJoiner table = new StringJoiner(", ", "@cases = constant [" + cases.size() + " x ptr] [", "]\n");
        for (SpelledCase each : cases) {
            text.append(each.text());
            table.add("ptr @" + each.name());
        }
        return text.append(table).toString();
    }

    private static byte[] input(List<SpelledCase> cases) {
        ByteArrayOutputStream input = new ByteArrayOutputStream();
        for (int index = 0; index < cases.size(); index++) {
            for (byte[] buffer : cases.get(index).buffers()) {
                ByteBuffer header = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
                input.writeBytes(header.putInt(index).putInt(buffer.length).array());
                input.writeBytes(buffer);
            }
        }
        return input.toByteArray();
    }

    private byte[] run(List<SpelledCase> cases, TestTarget target, List<String> flags) throws IOException {
        assumeTrue(!flags.contains("-mcpu=x86-64-v3")
                || Files.readString(Path.of("/proc/cpuinfo")).contains(" avx2 "));
        Files.writeString(folder.resolve("cases.ll"), module(cases));
        Files.write(folder.resolve("input"), input(cases));
        Path object = target.compile(
                folder.resolve("cases.o"), false, flags, "-relocation-model=pic", folder.resolve("cases.ll"));
        Path program = target.link(folder.resolve("program"), false, object, folder.resolve("driver.c"), "-latomic");
        target.execute(program, "input", "output").orFail();
        return Files.readAllBytes(folder.resolve("output"));
    }

    private static void check(List<SpelledCase> cases, byte[] output) {
        ByteBuffer buffers = ByteBuffer.wrap(output);
        List<String> faults = new ArrayList<>();
        for (SpelledCase each : cases) {
            String first = each.fault(buffers);
            if (first != null) {
                faults.add(first);
            }
        }
        assertThat(faults.size()).as(() -> OperationCases.summary(faults)).isZero();
    }
}
