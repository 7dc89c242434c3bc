package dev.lathe.simt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a GPU cannot do is a diagnostic that names the function and the cause, on both vendors' targets. */
final class GpuLimitsTest {
    private static String moduleWith(String body) {
        return """
            @own = external thread_local global i32
            declare void @callee()
            declare i32 @handler(...)
            declare void @llvm.nvvm.no.such.thing()
            define void @subject(ptr %%p, double %%x) personality ptr @handler {
              %s
              ret void
            }
            """.formatted(body);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a GPU has no exceptions | invoke void @callee() to label %a unwind label %b b: landingpad { ptr, i32 } cleanup ret void a:
            a GPU has no thread-local storage, which 'own' needs | store i32 0, ptr @own
            'llvm.nvvm.no.such.thing' is not supported | call void @llvm.nvvm.no.such.thing()
            this needs the routine 'tan' | %y = call double @llvm.tan.f64(double %x) store double %y, ptr %p
            a GPU has no jumps to the address of a block | indirectbr ptr %p, [label %a, label %b] a: ret void b:
            a GPU has no calls that return twice | call void @callee() returns_twice
            """)
    void isRefused(String cause, String body) {
        String module = moduleWith(body);
        for (String flags : List.of("-mtriple=nvptx64", "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx942")) {
            Outcome outcome = Commands.latheReading(module.getBytes(StandardCharsets.UTF_8), Commands.split(flags));
            assertThat(outcome.status()).isEqualTo(1);
            assertThat(outcome.errors()).contains("error: in the function 'subject': ", cause);
        }
    }
}
