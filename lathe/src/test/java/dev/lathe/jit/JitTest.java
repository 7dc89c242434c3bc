package dev.lathe.jit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.ChildJvm;
import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs loaded code in child JVMs, since a wrong instruction would end this one. */
final class JitTest {
    @TempDir
    Path folder;

    private Outcome java(Class<?> main, Object... arguments) {
        // The heap is touched at once, so that its growth does not look like a leak.
        List<String> flags = List.of(
                "-Xms64m",
                "-Xmn16m",
                "-XX:+AlwaysPreTouch",
                "-Dlathe.cycles=" + Integer.getInteger("lathe.cycles", 6000));
        return ChildJvm.run(folder, flags, main.getName(), arguments);
    }

    @Test
    void passesEveryScenario() {
        List<String> names = Arrays.stream(JitScenarios.class.getDeclaredMethods())
                .filter(method -> method.getModifiers() == Modifier.PUBLIC)
                .map(Method::getName)
                .sorted()
                .toList();
        Outcome outcome = java(JitScenarios.class, names);
        assertThat(outcome.output().lines()).as(outcome.errors()).isNotEmpty().containsExactlyElementsOf(names);
    }

    @Test
    void runsAProgramWithExceptionsArgumentsAndAnExitStatus() throws IOException {
        Path source = Files.writeString(folder.resolve("a.cpp"), """
                #include <cmath>
                #include <cstdio>
                #include <cstdlib>
                #include <mutex>
                #include <stdexcept>
                static struct Guard { ~Guard() { printf("destroyed"); } } guard;
                static std::once_flag once;
                [[gnu::noinline]] static long deep(long n) { volatile char pad[1000]; pad[0] = 1; return n ? deep(n - 1) + pad[0] : 0; }
                static int seven() { return 7; }
                extern "C" void *pick() { return (void *)seven; }
                int chosen() __attribute__((ifunc("pick")));
                int main(int count, char **words) {
                  std::call_once(once, [] { atexit([] { printf("leaving "); }); });
                  try { throw std::runtime_error(words[2]); } catch (std::exception &e) { printf("%s ", e.what()); }
                  printf("%ld %.1f ", deep(100000), std::cbrt(count * 9.0));
                  return chosen();
                }
                """);
        Commands.tool("clang++-22", "-O1", "-fno-pic", "-c", "-emit-llvm", source, "-o", folder.resolve("a.bc"));
        Outcome outcome = java(dev.lathe.cli.Main.class, "run", "-O1", "a.bc", "-x", "thrown");
        assertThat(outcome.output()).as(outcome.errors()).isEqualTo("thrown 100000 3.0 leaving destroyed");
        assertThat(outcome.status()).isEqualTo(7);
    }
}
