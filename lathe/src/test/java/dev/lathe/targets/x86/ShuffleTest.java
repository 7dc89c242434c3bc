package dev.lathe.targets.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs seeded shuffles of every legal vector type. Byte n of the two operands holds n + 1, so each byte of a result
 * tells where it came from. Most masks have the regular shapes that the selector looks for, with small flaws.
 */
final class ShuffleTest {
    private static final int SHUFFLES = 600;
    private static final List<String> LANE_TYPES = List.of("i8", "i16", "i32", "i64", "float", "double");
    private static final List<Integer> LANE_BYTES = List.of(1, 2, 4, 8, 4, 8);

    private final Random random = new Random(1);
    private final StringBuilder functions = new StringBuilder();
    private final StringBuilder calls = new StringBuilder();
    private final StringBuilder expected = new StringBuilder();

    @ParameterizedTest
    @CsvSource({"sse2, sse2", "ssse3, ssse3", "sse4.1, sse4_1", "avx, avx", "avx2, avx2"})
    void movesEveryLaneToItsPlace(String feature, String hostFlag, @TempDir Path folder) throws IOException {
        assumeTrue(
                Files.readString(Path.of("/proc/cpuinfo")).contains(" " + hostFlag + " "),
                "this processor lacks " + feature);
        for (int number = 0; number < SHUFFLES; number++) {
            addShuffle(number);
        }
        Path source = Files.writeString(folder.resolve("shuffles.ll"), module());
        TestTarget target = TestTarget.X86_64;
        Path object = target.compile(folder.resolve("shuffles.o"), false, "-mattr=+" + feature, source);
        List<String> printed = target.execute(target.link(folder.resolve("shuffles"), false, object))
                .output()
                .lines()
                .toList();
        List<String> wanted = expected.toString().lines().toList();
        assertThat(printed).hasSameSizeAs(wanted);
        for (int number = 0; number < SHUFFLES; number++) {
            assertThat(printed.get(number))
                    .as(functions.toString().split("define ", -1)[number + 1])
                    .matches(wanted.get(number));
        }
    }

    private void addShuffle(int number) {
        int kind = random.nextInt(LANE_TYPES.size());
        int laneBytes = LANE_BYTES.get(kind);
        int sourceLanes = (16 << random.nextInt(2)) / laneBytes;
        int lanes = random.nextInt(5) == 0 ? (16 << random.nextInt(2)) / laneBytes : sourceLanes;
        boolean withZero = random.nextInt(5) == 0;
        int[] mask = mask(lanes, sourceLanes);
        String type = "<" + sourceLanes + " x " + LANE_TYPES.get(kind) + ">";
        String maskText = Arrays.stream(mask)
                .mapToObj(lane -> lane < 0 ? "i32 poison" : "i32 " + lane)
                .collect(Collectors.joining(", "));
        functions.append(
                """
                define void @s%d(ptr %%p, ptr %%out) noinline {
                  %%a = load volatile TYPE, ptr %%p, align 1
                  %%q = getelementptr TYPE, ptr %%p, i64 1
                  %%b = load TYPE, ptr %%q, align 1
                  %%r = shufflevector TYPE %%a, TYPE %s, <%d x i32> <%s>
                  store <%d x %s> %%r, ptr %%out, align 1
                  ret void
                }
                """.formatted(number, withZero ? "zeroinitializer" : "%b", lanes, maskText, lanes, LANE_TYPES.get(kind))
                        .replace("TYPE", type));
        calls.append("  call void @show(ptr @s%d, i64 %d)\n".formatted(number, lanes * laneBytes));
        for (int position = 0; position < lanes * laneBytes; position++) {
            int lane = mask[position / laneBytes];
            int value = withZero && lane >= sourceLanes ? 0 : lane * laneBytes + position % laneBytes + 1;
            expected.append(lane < 0 ? ".." : "%02x".formatted(value));
        }
        expected.append('\n');
    }

    private int[] mask(int lanes, int sourceLanes) {
        int group = Math.min(1 << random.nextInt(4) >> random.nextInt(2), lanes / 2);
        IntUnaryOperator shape = shape(Math.max(sourceLanes / Math.max(group, 1), 2));
        int limit = random.nextInt(3) == 0 ? sourceLanes : 2 * sourceLanes;
        int holes = List.of(0, 0, 2, 7).get(random.nextInt(4));
        int[] mask = new int[lanes];
        int size = Math.max(group, 1);
        for (int position = 0; position < lanes; position++) {
            int lane = Math.floorMod(shape.applyAsInt(position / size) * size + position % size, limit);
            mask[position] = random.nextInt(10) < holes ? -1 : lane;
        }
        if (random.nextInt(6) == 0) {
            mask[random.nextInt(lanes)] = random.nextInt(limit);
        }
        return mask;
    }

    private IntUnaryOperator shape(int length) {
        int[] noise = random.ints(2L * length + 32, 0, 2 * length).toArray();
        int half = length / 2;
        int start = noise[0];
        int span = 2 << random.nextInt(4);
        return switch (random.nextInt(11)) {
            case 0 -> position -> position + start;
            case 1 -> position -> start / half * half + position / 2 + position % 2 * length;
            case 2 -> position -> 2 * position + start % 2;
            case 3 -> position -> position + noise[position] % 2 * length;
            case 4 -> _ -> start % 2 * noise[1];
            case 5 -> position -> position ^ start;
            case 6 ->
                position -> noise[position % half] % half
                        + position / half * half
                        + noise[position % half] / length * length;
            case 7 -> position -> position % span + start % span < span ? position + start % span : length;
            case 8 -> position -> position % span >= start % span ? position - start % span : length;
            case 9 -> position -> noise[position / 2];
            default -> position -> noise[position];
        };
    }

    private String module() {
        String bytes =
                IntStream.rangeClosed(1, 64).mapToObj("\\%02x"::formatted).collect(Collectors.joining());
        return functions + """
                @bytes = global [64 x i8] c"%s"
                @format = constant [5 x i8] c"%%02x\\00"
                declare i32 @printf(ptr, ...)
                declare i32 @putchar(i32)
                define void @show(ptr %%shuffle, i64 %%size) noinline {
                entry:
                  %%out = alloca [32 x i8]
                  call void %%shuffle(ptr @bytes, ptr %%out)
                  br label %%loop
                loop:
                  %%index = phi i64 [ 0, %%entry ], [ %%next, %%loop ]
                  %%address = getelementptr i8, ptr %%out, i64 %%index
                  %%byte = load i8, ptr %%address
                  %%wide = zext i8 %%byte to i32
                  call i32 (ptr, ...) @printf(ptr @format, i32 %%wide)
                  %%next = add i64 %%index, 1
                  %%done = icmp eq i64 %%next, %%size
                  br i1 %%done, label %%end, label %%loop
                end:
                  call i32 @putchar(i32 10)
                  ret void
                }
                define i32 @main() {
                %s
                  ret i32 0
                }
                """.formatted(bytes, calls);
    }
}
