package dev.lathe.targets.arm;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs functions in which literals, stack slots and branch targets lie further away than an instruction reaches. */
class ArmReachTest {
    private static final TestTarget ARM = TestTarget.ARMV7;

    @TempDir
    Path folder = Path.of("");

    @BeforeEach
    void needsTheTarget() {
        assumeTrue(TestTarget.chosen().contains(ARM));
    }

    /** The first half is one block. The second has returns, behind which islands need no jump. */
    @Test
    void literalsOfALongFunctionGetIslands() throws IOException {
        StringBuilder text = new StringBuilder("@sum = global double 0.0\n");
        StringBuilder body = new StringBuilder();
        double sum = 0;
        for (int step = 0; step < 800; step++) {
            sum += step + 0.25;
            text.append("@g%d = global i32 %1$d\n".formatted(step));
            body.append("""
                      %%old%1$d = load volatile double, ptr @sum
                      %%new%1$d = fadd double %%old%1$d, %1$d.25
                      store volatile double %%new%1$d, ptr @sum
                      %%own%1$d = load volatile i32, ptr @g%1$d
                      %%wrong%1$d = icmp ne i32 %%own%1$d, %1$d
                      %%faults%2$d = or i1 %%faults%1$d, %%wrong%1$d
                    """.formatted(step, step + 1));
            if (step >= 400 && step % 50 == 0) {
                body.append("  br i1 %%wrong%1$d, label %%out%1$d, label %%on%1$d\nout%1$d:\n".formatted(step));
                body.append("  store volatile double %1$d.5, ptr @sum\n  ret i32 2\non%1$d:\n".formatted(step));
            }
        }
        text.append("""
                define i32 @main() {
                  %%faults0 = or i1 false, false
                %s  %%differs = fcmp une double %%new799, %s
                  %%fails = or i1 %%differs, %%faults800
                  %%status = zext i1 %%fails to i32
                  ret i32 %%status
                }
                """.formatted(body, sum));
        run(text.toString(), "-O0", false);
        run(text.toString(), "-O2", false);
        run(text.toString(), "-O2", true);
    }

    /** Every core register holds a value while the far accesses run, so they must borrow one. */
    @Test
    void farSlotsAreReachedWithoutAFreeRegister() throws IOException {
        StringBuilder loads = new StringBuilder();
        StringBuilder sums = new StringBuilder();
        for (int index = 0; index < 14; index++) {
            loads.append("  %%v%d = load volatile i32, ptr %%near\n".formatted(index));
            sums.append("  %%s%d = add i32 %%s%d, %%v%2$d\n  store volatile i32 %%s%1$d, ptr %%near\n"
                    .formatted(index + 1, index));
        }
        String text = """
                define i32 @main() {
                  %%object = alloca [5000000 x i8], align 8
                  %%near = getelementptr i8, ptr %%object, i32 0
                  %%half = getelementptr i8, ptr %%object, i32 1234566
                  %%real = getelementptr i8, ptr %%object, i32 4999992
                  store volatile i32 3, ptr %%near
                %s  store volatile double 2.5, ptr %%real
                  %%narrow = trunc i32 %%v0 to i16
                  store volatile i16 %%narrow, ptr %%half
                  %%again = load volatile double, ptr %%real
                  call void asm sideeffect "", "r,r,r,r,r,r,r,r,r,r,r,r,r,r"(%s)
                  %%short = load volatile i16, ptr %%half
                  %%whole = fptosi double %%again to i32
                  %%long = zext i16 %%short to i32
                  %%s0 = add i32 %%whole, %%long
                %s  %%status = sub i32 %%s14, 47
                  ret i32 %%status
                }
                """.formatted(loads, allValues(14), sums);
        run(text, "-O2", false);
    }

    private static String allValues(int count) {
        StringJoiner values = new StringJoiner(", ");
        for (int index = 0; index < count; index++) {
            values.add("i32 %v" + index);
        }
        return values.toString();
    }

    /** The loop's test leaps forward over 36 MB, and its end leaps back. */
    @Test
    void branchesLeapOverMoreThan32Megabytes() throws IOException {
        String padding = "  call void asm sideeffect \"b 1f; .space 12000000; 1:\", \"\"()\n".repeat(3);
        String text = """
                @rounds = global i32 0
                define i32 @main() {
                entry:
                  br label %%test
                test:
                  %%done = load volatile i32, ptr @rounds
                  %%more = icmp ult i32 %%done, 3
                  br i1 %%more, label %%body, label %%exit
                body:
                %s  %%next = add i32 %%done, 1
                  store volatile i32 %%next, ptr @rounds
                  br label %%test
                exit:
                  %%status = sub i32 %%done, 3
                  ret i32 %%status
                }
                """.formatted(padding);
        run(text, "-O0", false);
        run(text, "-O2", true);
    }

    private void run(String text, String level, boolean viaAssembly) throws IOException {
        Path source = Files.writeString(folder.resolve("program.ll"), text);
        Path object = ARM.compile(
                folder.resolve("program.o"),
                viaAssembly,
                level,
                "-relocation-model=pic",
                "-verify-machineinstrs",
                source);
        ARM.execute(ARM.link(folder.resolve("program"), false, object)).orFail();
    }
}
