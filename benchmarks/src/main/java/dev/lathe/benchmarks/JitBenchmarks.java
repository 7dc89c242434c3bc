package dev.lathe.benchmarks;

import dev.lathe.Input;
import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.Comparison;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.builder.Variable;
import dev.lathe.examples.QueryFilter;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadedModule;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** What the JIT costs: to make a small function, to call one, and to run a query beside the same loop in Java. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgs = "--enable-native-access=ALL-UNNAMED")
@SuppressWarnings("restricted")
public class JitBenchmarks {
    private static final int ROWS = 1_000_000;
    private static final int ROUNDS = 9;
    private static final Jit JIT = Jit.create();

    /** Apart, so that only the benchmarks that call pay for the loading. */
    private static final class Calls {
        static final LoadedModule CODE =
                JIT.load(Input.ofText("same.ll", "define i64 @same(i64 %x) {\n ret i64 %x\n}"));
        static final MethodHandle GUARDED = CODE.function("same");
        static final MethodHandle PLAIN = Linker.nativeLinker()
                .downcallHandle(
                        CODE.symbol("same"), FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG));
    }

    private static final class Table {
        static final MemorySegment FIRST = Arena.global()
                .allocateFrom(
                        ValueLayout.JAVA_INT, new Random(1).ints(ROWS, 0, 100).toArray());
        static final MemorySegment SECOND = Arena.global()
                .allocateFrom(
                        ValueLayout.JAVA_INT, new Random(2).ints(ROWS, 0, 5).toArray());
        static final MemorySegment COLUMNS =
                Arena.global().allocateFrom(ValueLayout.JAVA_LONG, FIRST.address(), SECOND.address());
        static final MemorySegment SELECTED = Arena.global().allocate(ValueLayout.JAVA_INT, ROWS);
        static final QueryFilter.Filter FILTER = JIT.load(QueryFilter.compile(List.of(
                        new QueryFilter.Condition(0, Comparison.LESS, 50),
                        new QueryFilter.Condition(1, Comparison.EQUAL, 3))))
                .bind(QueryFilter.Filter.class, MethodHandles.lookup());
    }

    /** A loop that hashes an array, of 50 instructions. */
    static BuiltModule smallFunction() {
        ModuleBuilder module = new ModuleBuilder("small");
        FunctionBuilder f = module.define("hash", Signature.of(Type.I64, Type.POINTER, Type.I64));
        Variable hash = f.variable(Value.i64(1));
        f.forRange(Value.i64(0), f.parameter(1), index -> {
            Value word = f.load(Type.I64, f.element(Type.I64, f.parameter(0), index));
            for (int round = 1; round <= ROUNDS; round++) {
                Value mixed = f.multiply(f.add(hash.get(), word), Value.i64(2 * round + 1001));
                hash.set(f.xor(mixed, f.shiftRightUnsigned(mixed, Value.i64(round + 20))));
            }
            f.ifThen(f.compare(Comparison.EQUAL, word, Value.i64(0)), () -> f.returnValue(index));
        });
        f.returnValue(hash.get());
        return module.build();
    }

    @Benchmark
    @Warmup(iterations = 8, time = 1)
    public MethodHandle buildAndLoad() {
        try (LoadedModule code = JIT.load(smallFunction())) {
            return code.function("hash");
        }
    }

    @Benchmark
    public long callThroughLathe() throws Throwable {
        return (long) Calls.GUARDED.invokeExact(1L);
    }

    @Benchmark
    public long callPlainly() throws Throwable {
        return (long) Calls.PLAIN.invokeExact(1L);
    }

    @Benchmark
    public int filterByLathe() {
        return Table.FILTER.select(Table.COLUMNS, ROWS, Table.SELECTED);
    }

    @Benchmark
    public int filterInJava() {
        int count = 0;
        for (int row = 0; row < ROWS; row++) {
            int first = Table.FIRST.getAtIndex(ValueLayout.JAVA_INT, row) < 50 ? 1 : 0;
            int second = Table.SECOND.getAtIndex(ValueLayout.JAVA_INT, row) == 3 ? 1 : 0;
            Table.SELECTED.setAtIndex(ValueLayout.JAVA_INT, count, row);
            count += first & second;
        }
        return count;
    }
}
