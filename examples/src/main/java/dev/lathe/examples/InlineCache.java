package dev.lathe.examples;

import dev.lathe.Input;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadedModule;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * A call site that starts by asking the runtime which method it means, and is then patched to call that method
 * directly. A method checks the receiver's class itself, and asks again if it is another.
 */
public final class InlineCache {
    private static final long SITE = 1;

    /** A shape is its class, 0 or 1, and its side. */
    private static final String METHODS = """
            declare i64 @lookUp(i64, i64)

            define i64 @miss(i64 %class, i64 %side) {
              %area = call i64 @lookUp(i64 %class, i64 %side)
              ret i64 %area
            }

            define i64 @squareArea(i64 %class, i64 %side) {
              %hit = icmp eq i64 %class, 0
              br i1 %hit, label %run, label %ask
            run:
              %area = mul i64 %side, %side
              ret i64 %area
            ask:
              %other = call i64 @miss(i64 %class, i64 %side)
              ret i64 %other
            }

            define i64 @stripArea(i64 %class, i64 %side) {
              %hit = icmp eq i64 %class, 1
              br i1 %hit, label %run, label %ask
            run:
              ret i64 %side
            ask:
              %other = call i64 @miss(i64 %class, i64 %side)
              ret i64 %other
            }
            """;

    private static final String CALLER = """
            declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)

            define i64 @area(i64 %class, i64 %side) {
              %area = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(
                  i64 1, i32 16, ptr inttoptr (i64 MISS to ptr), i32 2, i64 %class, i64 %side)
              ret i64 %area
            }
            """;

    private final LoadedModule methods;
    private final LoadedModule caller;
    private int misses;

    private InlineCache() throws ReflectiveOperationException {
        MethodHandle lookUp =
                MethodHandles.lookup().bind(this, "lookUp", MethodType.methodType(long.class, long.class, long.class));
        methods = Jit.create().withFunction("lookUp", lookUp).load(Input.ofText("methods", METHODS));
        MemorySegment miss = methods.symbol("miss");
        caller = Jit.create().load(Input.ofText("caller", CALLER.replace("MISS", Long.toString(miss.address()))));
    }

    /** It runs inside the very call that it redirects. */
    long lookUp(long shapeClass, long side) throws Throwable {
        misses++;
        String method = shapeClass == 0 ? "squareArea" : "stripArea";
        caller.redirect(SITE, methods.symbol(method));
        return (long) methods.function(method).invokeExact(shapeClass, side);
    }

    public static void main(String[] arguments) throws Throwable {
        InlineCache cache = new InlineCache();
        MethodHandle area = cache.caller.function("area");
        long total = 0;
        for (long number = 0; number < 2000; number++) {
            total += (long) area.invokeExact(number / 1000, 3L);
        }
        System.out.println("total " + total + " after " + cache.misses + " misses");
        cache.caller.close();
        cache.methods.close();
    }
}
