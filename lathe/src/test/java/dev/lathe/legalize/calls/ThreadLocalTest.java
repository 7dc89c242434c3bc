package dev.lathe.legalize.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Scratch;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * All four models of thread-local storage, in a shared library and in a program that are both Lathe's. In the library
 * the sequences run as they are written; in the program each linker rewrites them.
 */
class ThreadLocalTest {
    private static final String LIBRARY = """
            @general = thread_local global i64 1
            @local = internal thread_local(localdynamic) global [2 x i64] [i64 0, i64 20]
            @initial = thread_local(initialexec) global i64 300

            ; Adds to each variable, and gives the sum of what they were.
            define i64 @bump(i64 %step) {
              %a = atomicrmw add ptr @general, i64 %step monotonic
              %b = atomicrmw add ptr getelementptr (i64, ptr @local, i64 1), i64 %step monotonic
              %c = atomicrmw add ptr @initial, i64 %step monotonic
              %ab = add i64 %a, %b
              %sum = add i64 %ab, %c
              ret i64 %sum
            }
            """;

    private static final String PROGRAM = """
            @general = external thread_local global i64
            @initial = external thread_local(initialexec) global i64
            @own = thread_local global i64 4000
            @local = internal thread_local(localdynamic) global i64 50000
            @exec = dso_local thread_local(localexec) global i64 600000

            declare i64 @bump(i64)
            declare ptr @llvm.threadlocal.address.p0(ptr)
            declare i32 @pthread_create(ptr, ptr, ptr, ptr)
            declare i32 @pthread_join(ptr, ptr)

            define i64 @take(ptr %variable) noinline {
              %value = atomicrmw xchg ptr %variable, i64 0 monotonic
              ret i64 %value
            }

            ; Every thread starts from the initial values, though it leaves its own changed.
            define ptr @sum(ptr %unused) noinline {
              %before = call i64 @bump(i64 1)
              %address = call ptr @llvm.threadlocal.address.p0(ptr @general)
              %1 = call i64 @take(ptr %address)
              %2 = call i64 @take(ptr @initial)
              %3 = call i64 @take(ptr @own)
              %4 = call i64 @take(ptr @local)
              %5 = call i64 @take(ptr @exec)
              %6 = add i64 %1, %2
              %7 = add i64 %3, %4
              %8 = add i64 %5, %before
              %9 = add i64 %6, %7
              %10 = add i64 %8, %9
              %result = inttoptr i64 %10 to ptr
              ret ptr %result
            }

            @format = constant [8 x i8] c"%ld %ld\\00"
            declare i32 @printf(ptr, ...)

            define i32 @main() {
              %id = alloca i64
              %result = alloca ptr
              %first = call ptr @sum(ptr null)
              call i32 @pthread_create(ptr %id, ptr null, ptr @sum, ptr null)
              %thread = load ptr, ptr %id
              call i32 @pthread_join(ptr %thread, ptr %result)
              %second = load ptr, ptr %result
              call i32 (ptr, ...) @printf(ptr @format, ptr %first, ptr %second)
              ret i32 0
            }
            """;

    /** GNU ld is there only for the host. */
    static Stream<Arguments> builds() {
        return TestTarget.chosen().stream().flatMap(target -> {
            String other = target.isEmulated() ? "lld" : "bfd";
            return Stream.of(
                    Arguments.of(target, "-O0", "lld", "pic", false),
                    Arguments.of(target, "-O2", other, "pic", false),
                    Arguments.of(target, "-O2", "lld", "pic", true),
                    Arguments.of(target, "-O2", other, "static", false));
        });
    }

    @ParameterizedTest
    @MethodSource("builds")
    void eachThreadHasItsOwn(TestTarget target, String level, String linker, String model, boolean viaAssembly)
            throws IOException {
        try (Scratch scratch = new Scratch()) {
            Path librarySource = Files.writeString(scratch.file("library.ll"), LIBRARY);
            Path programSource = Files.writeString(scratch.file("program.ll"), PROGRAM);
            Path libraryObject = target.compile(
                    scratch.file("library.o"), viaAssembly, level, "-relocation-model=pic", librarySource);
            Path programObject = target.compile(
                    scratch.file("program.o"), viaAssembly, level, "-relocation-model=" + model, programSource);
            String chosen = "-fuse-ld=" + linker;
            String kind = model.equals("pic") ? "-pie" : "-no-pie";
            Path library = target.link(scratch.file("library.so"), false, chosen, "-shared", libraryObject);
            Path program = target.link(scratch.file("program"), false, chosen, kind, programObject, library);

            assertThat(target.execute(program).orFail().output()).isEqualTo("654624 654624");
        }
    }
}
