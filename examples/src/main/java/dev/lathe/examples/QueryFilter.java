package dev.lathe.examples;

import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.Comparison;
import dev.lathe.builder.Flag;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.builder.Variable;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadedModule;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Compiles the {@code WHERE} clause of a query into a loop over columns that lie outside the heap. */
public final class QueryFilter {
    /** One term of the clause: a column of 32-bit integers, compared with a constant. */
    public record Condition(int column, Comparison comparison, int constant) {}

    /** What the compiled query looks like from Java. */
    public interface Filter {
        /** Writes the numbers of the rows that pass, and gives their count. {@code columns} holds their addresses. */
        int select(MemorySegment columns, int rows, MemorySegment selected);
    }

    private QueryFilter() {}

    /** Every row's number is written, and only those that pass are kept, so the loop has no branch to mispredict. */
    public static BuiltModule compile(List<Condition> conditions) {
        ModuleBuilder module = new ModuleBuilder("query");
        FunctionBuilder f = module.define("select", Signature.of(Type.I32, Type.POINTER, Type.I32, Type.POINTER));
        List<Value> columns = conditions.stream()
                .map(condition ->
                        f.load(Type.POINTER, f.element(Type.POINTER, f.parameter(0), Value.i64(condition.column()))))
                .toList();
        Variable count = f.variable(Value.i64(0));
        f.forRange(Value.i64(0), f.convert(f.parameter(1), Type.I64), row -> {
            Value passes = Value.of(true);
            for (int index = 0; index < conditions.size(); index++) {
                Condition condition = conditions.get(index);
                Value cell = f.load(Type.I32, f.element(Type.I32, columns.get(index), row));
                passes = f.and(passes, f.compare(condition.comparison(), cell, Value.i32(condition.constant())));
            }
            f.store(f.convert(row, Type.I32), f.element(Type.I32, f.parameter(2), count.get()));
            count.set(f.add(count.get(), f.convertUnsigned(passes, Type.I64), Flag.NO_SIGNED_WRAP));
        });
        f.returnValue(f.convert(count.get(), Type.I32));
        return module.build();
    }

    public static void main(String[] arguments) {
        int rows = 1_000_000;
        List<Condition> where = List.of(new Condition(0, Comparison.LESS, 10), new Condition(1, Comparison.EQUAL, 3));
        try (Arena arena = Arena.ofConfined();
                LoadedModule code = Jit.create().load(compile(where))) {
            MemorySegment columns = arena.allocate(ValueLayout.ADDRESS, 2);
            columns.setAtIndex(ValueLayout.ADDRESS, 0, column(arena, rows, row -> row % 100));
            columns.setAtIndex(ValueLayout.ADDRESS, 1, column(arena, rows, row -> row / 100 % 5));
            MemorySegment selected = arena.allocate(ValueLayout.JAVA_INT, rows);

            int count = code.bind(Filter.class, MethodHandles.lookup()).select(columns, rows, selected);
            System.out.println(count + " rows, the first being " + selected.getAtIndex(ValueLayout.JAVA_INT, 0));
        }
    }

    private static MemorySegment column(Arena arena, int rows, IntUnaryOperator cell) {
        return arena.allocateFrom(
                ValueLayout.JAVA_INT, IntStream.range(0, rows).map(cell).toArray());
    }
}
