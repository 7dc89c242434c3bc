package dev.lathe.jit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.Input;
import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.Comparison;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.builder.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongUnaryOperator;

/** Each public method without parameters is a test. {@link JitTest} runs them in a JVM that may crash. */
public final class JitScenarios {
    private static final Jit JIT = Jit.of(dev.lathe.Compiler.create().withVerification(true));
    private static final String CALLS_BACK = """
            declare i64 @back(i64)
            define i64 @call(i64 %x) {
              %y = call i64 @back(i64 %x)
              %z = add i64 %y, 1
              ret i64 %z
            }
            """;

    interface Arrays32 {
        int first(int[] values);

        default int twice(int[] values) {
            return 2 * first(values);
        }
    }

    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            Method scenario = JitScenarios.class.getMethod(name);
            scenario.invoke(new JitScenarios());
            System.out.println(name);
        }
    }

    private static LoadedModule load(Jit jit, String text) {
        return jit.load(Input.ofText("test.ll", text));
    }

    private static Jit callingBack(LongUnaryOperator back) throws ReflectiveOperationException {
        return JIT.withFunction(
                "back",
                MethodHandles.lookup()
                        .findVirtual(
                                LongUnaryOperator.class, "applyAsLong", MethodType.methodType(long.class, long.class))
                        .bindTo(back));
    }

    /** The permissions of the mapping that holds an address, or the empty string. */
    private static String permissionsAt(long address) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] fields = line.split("[- ]", 3);
            if (Long.parseUnsignedLong(fields[0], 16) <= address && address < Long.parseUnsignedLong(fields[1], 16)) {
                return fields[2].substring(0, 3);
            }
        }
        return "";
    }

    static BuiltModule sumOfMultiples(long factor) {
        ModuleBuilder module = new ModuleBuilder("sum");
        FunctionBuilder f = module.define("sum", Signature.of(Type.I64, Type.I64));
        Variable sum = f.variable(Value.i64(0));
        f.forRange(Value.i64(0), Value.i64(Long.MAX_VALUE), index -> {
            f.ifThen(f.compare(Comparison.EQUAL, index, f.parameter(0)), f::breakLoop);
            f.ifThen(f.convert(index, Type.I1), f::continueLoop);
            sum.set(f.add(sum.get(), f.multiply(index, Value.i64(factor))));
        });
        f.returnValue(sum.get());
        return module.build();
    }

    public void passesEveryType() throws Throwable {
        try (LoadedModule code = load(JIT, """
                define double @mix(i1 signext %a, i8 zeroext %b, i16 signext %c, float %d, ptr %e) {
                  %wide.a = sext i1 %a to i32
                  %wide.b = zext i8 %b to i32
                  %wide.c = sext i16 %c to i32
                  %ab = add i32 %wide.a, %wide.b
                  %abc = add i32 %ab, %wide.c
                  store i32 %abc, ptr %e
                  %r = fpext float %d to double
                  ret double %r
                }
                define i1 @odd(i32 %x) {
                  %r = trunc i32 %x to i1
                  ret i1 %r
                }
                """);
                Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.JAVA_INT);
            assertThat((double) code.function("mix").invokeExact(true, (byte) 200, (short) -50, 1.5f, out))
                    .isEqualTo(1.5);
            assertThat(out.get(ValueLayout.JAVA_INT, 0)).isEqualTo(149);
            assertThat((boolean) code.function("odd").invokeExact(6)).isFalse();
            assertThat((boolean) code.function("odd").invokeExact(7)).isTrue();
        }
    }

    public void takesHeapArraysOnRequest() throws Throwable {
        try (LoadedModule code = load(JIT, "define i32 @first(ptr %p) {\n%x = load i32, ptr %p\nret i32 %x\n}")) {
            assertThat(code.bind(Arrays32.class, MethodHandles.lookup()).twice(new int[] {21}))
                    .isEqualTo(42);
            assertThatThrownBy(() -> code.function("first").invoke(MemorySegment.ofArray(new int[1])))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> code.bind(Runnable.class, MethodHandles.lookup()))
                    .hasMessage("the module exports no 'run'");
        }
    }

    public void namesAllUnresolvedSymbols() {
        String text =
                "@a = external global i32\n@w = extern_weak global i32\ndeclare void @b()\n@all = global [3 x ptr] [ptr @a, ptr @w, ptr @b]";
        assertThatThrownBy(() -> load(JIT, text))
                .isInstanceOfSatisfying(
                        LoadException.class,
                        failure -> assertThat(failure.unresolvedSymbols()).containsExactlyInAnyOrder("a", "b"));
        assertThatThrownBy(() -> load(JIT.withLibrary("libnone.so"), ""))
                .hasMessageContainingAll("libnone.so", "No such file");
        assertThatThrownBy(() -> load(JIT, "target triple = \"riscv64-linux-gnu\""))
                .hasMessageContaining("cannot run on this");
    }

    public void survivesAnExceptionInAnUpcall() throws Throwable {
        try (LoadedModule code = load(callingBack(x -> 10 / x), CALLS_BACK)) {
            MethodHandle call = code.function("call");
            assertThatThrownBy(() -> call.invoke(0L)).isInstanceOf(ArithmeticException.class);
            assertThat((long) call.invokeExact(5L)).isEqualTo(3);
            assertThatThrownBy(() -> code.functionOnHeap("call")).hasMessageContaining("calls Java");
        }
    }

    public void extendsAndNarrowsAcrossAnUpcall() throws Throwable {
        MethodHandle choice = MethodHandles.guardWithTest(
                MethodHandles.identity(boolean.class),
                MethodHandles.dropArguments(MethodHandles.constant(byte.class, (byte) 200), 0, boolean.class),
                MethodHandles.dropArguments(MethodHandles.constant(byte.class, (byte) 7), 0, boolean.class));
        try (LoadedModule code = load(JIT.withFunction("choose", choice), """
                declare zeroext i8 @choose(i1)
                define i64 @f(i64 %x) {
                  %odd = trunc i64 %x to i1
                  %byte = call zeroext i8 @choose(i1 %odd)
                  %r = zext i8 %byte to i64
                  ret i64 %r
                }
                """)) {
            assertThat(invoke(code.function("f"), 3)).isEqualTo(200);
            assertThat(invoke(code.function("f"), 2)).isEqualTo(7);
        }
    }

    public void neverMapsCodeWritable() throws IOException {
        LoadedModule code = load(JIT, "@v = global i32 1\n@c = constant i32 2\ndefine void @f() {\nret void\n}");
        long address = code.symbol("f").address();
        assertThat(List.of(
                        permissionsAt(address),
                        permissionsAt(code.symbol("c").address()),
                        permissionsAt(code.symbol("v").address())))
                .containsExactly("r-x", "r--", "rw-");
        MethodHandle function = code.function("f");
        code.close();
        assertThat(permissionsAt(address)).isNotEqualTo("r-x");
        assertThatThrownBy(() -> function.invoke()).isInstanceOf(IllegalStateException.class);
    }

    public void letsARunningCallFinish() throws Throwable {
        CountDownLatch inside = new CountDownLatch(1);
        CompletableFuture<Long> proceed = new CompletableFuture<>();
        LoadedModule code = load(
                callingBack(_ -> {
                    inside.countDown();
                    return proceed.join();
                }),
                CALLS_BACK);
        long address = code.symbol("call").address();
        MethodHandle call = code.function("call");
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            Future<Long> result = pool.submit(() -> invoke(call, 0));
            inside.await();
            code.close();
            assertThat(permissionsAt(address)).isEqualTo("r-x");
            proceed.complete(41L);
            assertThat(result.get()).isEqualTo(42);
        }
        assertThat(permissionsAt(address)).isNotEqualTo("r-x");
    }

    public void linksModulesAndRunsTheirConstructorsAndDestructors() throws Throwable {
        List<Long> events = new ArrayList<>();
        LoadedModule library = load(callingBack(x -> events.add(x) ? x : 0), CALLS_BACK + """
                @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
                  { i32, ptr, ptr } { i32 200, ptr @second, ptr null }, { i32, ptr, ptr } { i32 101, ptr @first, ptr null }]
                @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @last, ptr null }]
                declare i32 @atexit(ptr)
                define internal void @first() { call i64 @back(i64 1)  ret void }
                define internal void @second() { call i64 @back(i64 2)  call i32 @atexit(ptr @leaving)  ret void }
                define internal void @leaving() { call i64 @back(i64 4)  ret void }
                define internal void @last() { call i64 @back(i64 5)  ret void }
                """);
        try (LoadedModule user = load(
                JIT.withModule(library),
                "declare i64 @call(i64)\ndefine i64 @f() {\n%x = call i64 @call(i64 3)\nret i64 %x\n}")) {
            library.close();
            assertThat((long) user.function("f").invokeExact()).isEqualTo(4);
            assertThat(events).containsExactly(1L, 2L, 3L);
        }
        assertThat(events).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    public void givesEachThreadItsOwnVariables() throws Throwable {
        String bump = """
                define i64 @NAME(i64 %by) {
                  %p = call ptr @llvm.threadlocal.address.p0(ptr @counter)
                  %old = load i64, ptr %p
                  %new = add i64 %old, %by
                  store i64 %new, ptr %p
                  ret i64 %new
                }
                """;
        try (LoadedModule owner = load(
                        JIT,
                        "@zero = thread_local global i8 0\n@counter = thread_local(localexec) global i64 100, align 64\n"
                                + bump.replace("NAME", "bump"));
                LoadedModule user = load(
                        JIT.withModule(owner),
                        "@counter = external thread_local global i64\n" + bump.replace("NAME", "also"))) {
            assertThat(invoke(owner.function("bump"), 1)).isEqualTo(101);
            assertThat(invoke(user.function("also"), 1)).isEqualTo(102);
            assertThat(CompletableFuture.supplyAsync(
                                    () -> invoke(owner.function("bump"), 5), task -> new Thread(task).start())
                            .get())
                    .isEqualTo(105);
        }
    }

    public void patchesOnlyWhileNoCallIsRunning() throws Throwable {
        List<LoadedModule> self = new ArrayList<>();
        byte[] loadSeven = {(byte) 0xb8, 7, 0, 0, 0}; // movl $7, %eax
        Jit patching = callingBack(x -> {
            self.getFirst().patch(9, loadSeven);
            return x;
        });
        try (LoadedModule code = load(patching, CALLS_BACK + """
                declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
                define i64 @site(i64 %x) {
                  %y = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 9, i32 16, ptr null, i32 0)
                  %z = add i64 %x, %y
                  ret i64 %z
                }
                """)) {
            self.add(code);
            assertThatThrownBy(() -> code.function("call").invoke(0L)).hasMessageContaining("may be running");
            assertThatThrownBy(() -> code.patch(9, new byte[17])).hasMessageContaining("do not fit");
            assertThatThrownBy(() -> code.redirect(9, code.symbol("call")))
                    .hasMessageContaining("must call a constant address");
            code.patch(9, loadSeven);
            assertThat(invoke(code.function("site"), 35)).isEqualTo(42);
            assertThat(permissionsAt(code.stackMaps().withId(9).getFirst().address()))
                    .isEqualTo("r-x");
        }
    }

    public void compilesAndCallsOnEightThreads() throws Exception {
        List<Future<?>> results = new ArrayList<>();
        try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
            for (long factor = 0; factor < 200; factor++) {
                long own = factor;
                results.add(pool.submit(() -> cycle(JIT, own)));
            }
        }
        for (Future<?> result : results) {
            result.get();
        }
    }

    /** {@code -Dlathe.cycles=100000} makes this the long test. */
    public void staysFlatOverManyCycles() throws IOException {
        int cycles = Integer.getInteger("lathe.cycles", 6000);
        long[] residentPages = new long[2];
        for (int half = 0; half < 2; half++) {
            for (int number = 0; number < cycles / 2; number++) {
                cycle(Jit.create(), number);
            }
            System.gc();
            residentPages[half] =
                    Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
        }
        System.err.println("resident pages after each half: " + Arrays.toString(residentPages));
        // A module that stayed mapped would keep at least two pages.
        assertThat(residentPages[1] - residentPages[0]).isLessThan(Math.min(cycles / 2, 5000));
    }

    private static void cycle(Jit jit, long factor) {
        try (LoadedModule code = jit.load(sumOfMultiples(factor))) {
            assertThat(invoke(code.function("sum"), 10)).isEqualTo(20 * factor);
        }
    }

    private static long invoke(MethodHandle function, long argument) {
        try {
            return (long) function.invokeExact(argument);
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        }
    }
}
