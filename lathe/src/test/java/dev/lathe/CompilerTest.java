package dev.lathe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.diagnostic.InvalidInputException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class CompilerTest {
    private static final Input LARGE = Input.ofText(
            "large.ll",
            IntStream.range(0, 3000)
                    .mapToObj(number -> "define i32 @f%d(i32 %%x) {\n  %%y = mul i32 %%x, %d\n  ret i32 %%y\n}\n"
                            .formatted(number, number))
                    .collect(Collectors.joining()));

    @Test
    void appliesItsOptionsAndLeavesTheOriginalAlone() {
        Input input = Input.ofText(
                "a.ll", "define i32 @f(i32 %x) {\n  %y = call i32 @llvm.ctpop.i32(i32 %x)\n  ret i32 %y\n}");
        Compiler plain = Compiler.create();
        assertThat(plain.withFeatures("+popcnt").withFramePointers(true).toAssembly(input))
                .contains("popcnt", "%rbp");
        assertThat(plain.toAssembly(input)).doesNotContain("popcnt", "%rbp");
    }

    @Test
    void throwsADiagnosticWithItsPosition() {
        assertThatThrownBy(
                        () -> Compiler.create().toObject(Input.ofText("bad.ll", "define i32 @f() {\n  ret i64 0\n}")))
                .isInstanceOfSatisfying(
                        InvalidInputException.class,
                        failure -> assertThat(failure.position().orElseThrow().line())
                                .isEqualTo(2));
    }

    @Test
    void givesTheSameBytesOnAnExecutorAsOnOneThread() {
        AtomicInteger started = new AtomicInteger();
        Compiler pooled = Compiler.create().withThreads(4).withExecutor(task -> {
            started.incrementAndGet();
            new Thread(task).start();
        });
        assertThat(pooled.toObject(LARGE))
                .isEqualTo(Compiler.create().withThreads(1).toObject(LARGE));
        assertThat(started).hasPositiveValue();
    }

    @Test
    void stopsWhenInterrupted() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> Compiler.create().toObject(LARGE)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
