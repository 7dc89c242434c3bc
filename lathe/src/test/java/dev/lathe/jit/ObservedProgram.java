package dev.lathe.jit;

import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.Comparison;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.GlobalValue;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.SourceType;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.builder.Variable;

/** Builds a module with positions and variables, and runs it in sight of gdb and perf. */
public final class ObservedProgram {
    private static final SourceType NUMBER = SourceType.signed("number", Type.I64);

    private ObservedProgram() {}

    private static SourceType node() {
        return SourceType.struct(
                "node",
                new SourceType.Field("weights", SourceType.array(SourceType.floating("real", Type.DOUBLE), 2)),
                new SourceType.Field("next", SourceType.pointer(ObservedProgram::node)));
    }

    /**
     * <pre>
     *  1 report(cell) = volatile store to cell       (not inlined)
     *  3 note(cell) =
     *  4   report(cell)                              (inlined)
     *  7 sum(count) =
     *  8   head = node{[1.5, 0], head}; total = 0
     *  9   while count &gt; 0:
     * 10     note(head)
     * 11     total += count; count -= 1
     * 12   total
     * </pre>
     */
    static BuiltModule build() {
        ModuleBuilder module = new ModuleBuilder("observed");
        FunctionBuilder report = module.define("report", Signature.of(Type.VOID, Type.POINTER));
        report.address().linkage(GlobalValue.Linkage.WEAK);
        report.position("sum.toy", 1, 1);
        report.parameter(0, "cell", SourceType.pointer(ObservedProgram::node));
        report.returnVoid();

        FunctionBuilder note = module.define("note", Signature.of(Type.VOID, Type.POINTER));
        note.position("sum.toy", 3, 1);
        Variable cell = note.parameter(0, "cell", SourceType.pointer(ObservedProgram::node));
        note.position("sum.toy", 4, 3);
        note.call(report, cell.get());
        note.returnVoid();

        FunctionBuilder sum = module.define("sum", Signature.of(Type.I64, Type.I64));
        sum.position("sum.toy", 7, 1);
        Variable count = sum.parameter(0, "count", NUMBER);
        sum.position("sum.toy", 8, 3);
        Value head = sum.stackSlot("head", node());
        sum.store(Value.zero(node().type()), head);
        sum.store(Value.f64(1.5), head);
        sum.store(head, sum.element(Type.POINTER, head, Value.i64(2)));
        Variable total = sum.variable("total", NUMBER, Value.i64(0));
        sum.position("sum.toy", 9, 3);
        sum.whileLoop(() -> sum.compare(Comparison.GREATER, count.get(), Value.i64(0)), () -> {
            sum.position("sum.toy", 10, 5);
            sum.call(note, head);
            sum.position("sum.toy", 11, 5);
            total.set(sum.add(total.get(), count.get()));
            count.set(sum.subtract(count.get(), Value.i64(1)));
        });
        sum.position("sum.toy", 12, 3);
        sum.returnValue(total.get());
        return module.build();
    }

    /** The argument is {@code gdb} or {@code perf}. */
    public static void main(String[] arguments) throws Throwable {
        Jit jit = arguments[0].equals("gdb")
                ? Jit.create().withGdb()
                : Jit.create().withPerfMap();
        try (LoadedModule module = jit.load(build())) {
            System.out.println("sum " + (long) module.function("sum").invokeExact(10L));
            java.lang.foreign.MemorySegment code = module.symbol("sum");
            System.out.printf("%d %x %x%n", ProcessHandle.current().pid(), code.address(), code.byteSize());
        }
    }
}
