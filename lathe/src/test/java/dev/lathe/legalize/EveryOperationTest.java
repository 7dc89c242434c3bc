package dev.lathe.legalize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.mir.MachineType;
import dev.lathe.testing.Commands;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every operation at every kind of type, runs it on boundary values, and compares with the {@link Reference}. */
class EveryOperationTest {
    /** Every {@link TestTarget} takes part. These are further processors of some of them. */
    private static final Map<TestTarget, List<String>> VARIANTS = Map.of(TestTarget.X86_64, List.of("-mcpu=x86-64-v3"));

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
        List<OperationCase> cases = OperationCases.all(MachineType.I64).stream()
                .filter(CaseText::canSpell)
                .toList();
        List<List<OperationCase.Sample>> samples =
                cases.stream().map(each -> each.samples(SAMPLES)).toList();
        Files.writeString(folder.resolve("cases.ll"), module(cases));
        Files.writeString(folder.resolve("driver.c"), DRIVER);
        Files.write(folder.resolve("input"), input(samples));
        List<DynamicTest> tests = new ArrayList<>();
        for (TestTarget target : TestTarget.values()) {
            for (String variant : Stream.concat(Stream.of(""), VARIANTS.getOrDefault(target, List.of()).stream())
                    .toList()) {
                for (String level : List.of("-O0", "-O2")) {
                    List<String> flags = Commands.split(level + " " + variant);
                    String name = target.label() + " " + String.join(" ", flags);
                    if (name.matches(System.getProperty("lathe.machine", ".*"))) {
                        tests.add(DynamicTest.dynamicTest(name, () -> check(cases, samples, run(target, flags))));
                    }
                }
            }
        }
        return tests;
    }

    private static String module(List<OperationCase> cases) {
        StringBuilder text = new StringBuilder();
        StringJoiner table = new StringJoiner(", ", "@cases = constant [" + cases.size() + " x ptr] [", "]\n");
        for (int index = 0; index < cases.size(); index++) {
            text.append(CaseText.of(cases.get(index), "case" + index));
            table.add("ptr @case" + index);
        }
        return text.append(table).toString();
    }

    private static byte[] input(List<List<OperationCase.Sample>> samples) {
        ByteArrayOutputStream input = new ByteArrayOutputStream();
        for (int index = 0; index < samples.size(); index++) {
            for (OperationCase.Sample sample : samples.get(index)) {
                ByteBuffer header = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
                input.writeBytes(
                        header.putInt(index).putInt(sample.buffer.length).array());
                input.writeBytes(sample.buffer);
            }
        }
        return input.toByteArray();
    }

    private byte[] run(TestTarget target, List<String> flags) throws IOException {
        assumeTrue(!flags.contains("-mcpu=x86-64-v3")
                || Files.readString(Path.of("/proc/cpuinfo")).contains(" avx2 "));
        Path object = target.compile(
                folder.resolve("cases.o"), false, flags, "-relocation-model=pic", folder.resolve("cases.ll"));
        Path program = target.link(folder.resolve("program"), false, object, folder.resolve("driver.c"), "-latomic");
        target.execute(program, "input", "output").orFail();
        return Files.readAllBytes(folder.resolve("output"));
    }

    private static void check(List<OperationCase> cases, List<List<OperationCase.Sample>> samples, byte[] output) {
        ByteBuffer buffers = ByteBuffer.wrap(output);
        List<String> faults = new ArrayList<>();
        for (int index = 0; index < cases.size(); index++) {
            String first = null;
            for (OperationCase.Sample sample : samples.get(index)) {
                byte[] after = new byte[sample.buffer.length];
                buffers.get(after);
                first = first != null ? first : cases.get(index).fault(sample, after);
            }
            if (first != null) {
                faults.add(first);
            }
        }
        assertThat(faults.size()).as(() -> OperationCases.summary(faults)).isZero();
    }
}
