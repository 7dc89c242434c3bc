package dev.lathe.legalize.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.support.Bits;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Passes and returns IR types that C lacks between Lathe's code and llc's, in both directions.
 *
 * <p>For each type, the callee takes more values than fit in registers, compares each with what the caller loaded, and
 * returns one. A mismatch exits with the type's number.
 */
class ConventionsAgainstLlcTest {
    private static final List<String> TYPES = List.of("""
            i1; i8; i24; i48; i65; i128; i129; i256; half; bfloat; float; fp128; x86_fp80; \
            <1 x i1>; <2 x i1>; <3 x i1>; <8 x i1>; <32 x i1>; <64 x i1>; <1 x i8>; <2 x i8>; <3 x i8>; <17 x i8>; \
            <3 x i16>; <7 x i16>; <16 x i16>; <3 x i32>; <5 x i32>; <13 x i32>; <16 x i32>; <1 x i64>; <3 x i64>; \
            <3 x ptr>; <2 x ptr>; <1 x float>; <2 x float>; <3 x float>; <5 x float>; <3 x double>; <8 x double>; \
            <3 x half>; <9 x half>; <16 x half>; <2 x bfloat>; <2 x i4>; <3 x i4>; <4 x i24>; <8 x i24>; <2 x i65>; \
            <1 x i128>; <2 x i128>; <2 x fp128>; <2 x x86_fp80>; { float, double, float, float }; { i8, i8, i8, i8 }; \
            { half, half, half }; [4 x half]; { x86_fp80, x86_fp80 }; \
            { i128, <4 x float>, double }; [3 x fp128]""".split("; ", -1));

    private static final int STRIDE = 64;

    private List<String> types = TYPES;
    private int copies;

    /** RISC-V's {@code fastcc} is llc's only as far as the registers last. */
    @ParameterizedTest
    @CsvSource({
        "X86_64, ccc, +avx, 9",
        "X86_64, fastcc, +sse2, 9",
        "AARCH64, ccc, +neon, 9",
        "AARCH64, tailcc, +neon, 9",
        "ARMV7, ccc, -neon, 9",
        "ARMV7, arm_aapcscc, -neon, 3",
        "RISCV64, ccc, +c, 9",
        "RISCV64, fastcc, +c, 2"
    })
    void callsAndIsCalledByLlc(TestTarget target, String convention, String feature, int copies) throws IOException {
        assumeTrue(TestTarget.chosen().contains(target));
        assumeTrue(target.isEmulated()
                || Files.readString(Path.of("/proc/cpuinfo")).contains(feature.substring(1)));
        this.copies = copies;
        // llc 22 crashes on this type where AArch64 has it on the stack.
        String avoided = target == TestTarget.AARCH64 ? "<3 x float>" : "";
        types = TYPES.stream()
                .filter(type -> target.hasTypesOf(type) && !type.equals(avoided))
                .toList();
        try (Scratch scratch = new Scratch()) {
            Path caller = Files.writeString(scratch.file("caller.ll"), caller(convention));
            Path callee = Files.writeString(scratch.file("callee.ll"), callee(convention));
            check(target, scratch, feature, caller, callee);
            check(target, scratch, feature, callee, caller);
        }
    }

    private void check(TestTarget target, Scratch scratch, String feature, Path ours, Path theirs) {

        String features = "-mattr=" + feature;
        Path object = target.compile(scratch.file("ours.o"), false, "-O2", "-relocation-model=pic", features, ours);
        Path other = scratch.file("theirs.o");
        Commands.tool(
                "llc-22",
                target.flags(),
                "-O1",
                "-relocation-model=pic",
                "-filetype=obj",
                features,
                theirs,
                "-o",
                other);
        int status = target.execute(target.link(scratch.file("program"), false, object, other))
                .status();
        String type = status > 0 && status <= types.size() ? types.get(status - 1) : "some type";
        assertThat(status).as("%s, with our %s", type, ours.getFileName()).isZero();
    }

    private String caller(String convention) {
        StringBuilder main = new StringBuilder("define i32 @main() {\n");
        StringBuilder text = new StringBuilder(comparisons());
        for (int number = 1; number <= types.size(); number++) {
            String type = types.get(number - 1);
            text.append("@data%d = constant [%d x i8] [%s], align 64\n".formatted(number, copies * STRIDE, data(type)));
            text.append("declare %s %s @callee%d(%s)\n".formatted(convention, type, number, parameters(type)));
            text.append("define void @caller%d() noinline {\n  %%first = add i64 0, 0\n".formatted(number));
            for (int copy = 0; copy < copies; copy++) {
                text.append("  %%v%d = load volatile %s, %s\n".formatted(copy, type, place(number, copy)));
            }
            text.append("  %%r = call %s %s @callee%d(%s)\n".formatted(convention, type, number, parameters(type)));
            text.append(expect(number, type, "%r", copies - 1)).append("  ret void\n}\n");
            main.append("  call void @caller%d()\n".formatted(number));
        }
        return text + main.toString() + "  ret i32 0\n}\n";
    }

    private String callee(String convention) {
        StringBuilder text = new StringBuilder(comparisons());
        for (int number = 1; number <= types.size(); number++) {
            String type = types.get(number - 1);
            text.append("@data%d = external constant [0 x i8], align 64\n".formatted(number));
            text.append("define %s %s @callee%d(%s) {\n".formatted(convention, type, number, parameters(type)));
            for (int copy = 0; copy < copies; copy++) {
                text.append(expect(number, type, "%v" + copy, copy));
            }
            text.append("  ret %s %%v%d\n}\n".formatted(type, copies - 1));
        }
        return text.toString();
    }

    /** An integer comes first, so that pairs of registers and aligned stack slots meet an odd start. */
    private String parameters(String type) {
        StringJoiner list = new StringJoiner(", ").add("i64 %first");
        for (int copy = 0; copy < copies; copy++) {
            list.add(type + " %v" + copy);
        }
        return list.toString();
    }

    /** The value and a fresh load of its source are stored alike, so padding bits do not matter. */
    private static String expect(int number, String type, String value, int copy) {
        return """
                  %2$s.wanted = load volatile %1$s, %3$s
                  store volatile %1$s %2$s, ptr @got
                  store volatile %1$s %2$s.wanted, ptr @wanted
                  call void @compare(i32 %4$d)
                """.formatted(type, value, place(number, copy), number);
    }

    private static String comparisons() {
        return """
                @got = internal global [64 x i8] zeroinitializer, align 64
                @wanted = internal global [64 x i8] zeroinitializer, align 64
                declare i32 @memcmp(ptr, ptr, i64)
                declare void @exit(i32)
                define internal void @compare(i32 %number) noinline {
                  %order = call i32 @memcmp(ptr @got, ptr @wanted, i64 64)
                  %same = icmp eq i32 %order, 0
                  br i1 %same, label %pass, label %fail
                pass:
                  ret void
                fail:
                  call void @exit(i32 %number)
                  unreachable
                }
                """;
    }

    private static String place(int number, int copy) {
        return "ptr getelementptr (i8, ptr @data%d, i64 %d)".formatted(number, copy * STRIDE);
    }

    /** Bytes that make no float a NaN, which the x87 might change, and that leave an integer's padding clear. */
    private String data(String type) {
        Matcher integers = Pattern.compile("(?:<(\\d+) x )?i(\\d+)>?").matcher(type);
        int bits = STRIDE * Byte.SIZE;
        if (integers.matches()) {
            bits = Integer.parseInt(Objects.requireNonNullElse(integers.group(1), "1"))
                    * Integer.parseInt(integers.group(2));
        }
        Random random = new Random(1);
        StringJoiner bytes = new StringJoiner(", ");
        for (int index = 0; index < copies * STRIDE; index++) {
            int width = Math.clamp(bits - index % STRIDE * Byte.SIZE, 0, Byte.SIZE);
            bytes.add("i8 " + Bits.zeroExtend(random.nextInt(0x40) | 0x80, width));
        }
        return bytes.toString();
    }
}
