package dev.lathe.jit;

import dev.lathe.ir.Attributes;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a module call Java. An exception cannot pass through native frames, so the call gives zero instead, and the
 * exception waits here until that thread's call into the module returns.
 */
@SuppressWarnings("restricted")
final class Upcalls {
    private static final MethodHandle DEFER =
            Handles.method(MethodHandles.lookup(), Upcalls.class, "defer", void.class, Throwable.class);

    private final Map<Thread, Throwable> waiting = new ConcurrentHashMap<>();

    /** The address at which native code can call a method, for as long as the arena lives. */
    long addressOf(MethodHandle javaMethod, Attributes resultAttributes, Arena arena) {
        MethodHandle method = Handles.asNativeCodeCalls(javaMethod, resultAttributes);
        MethodType type = method.type();
        Class<?> result = type.returnType();
        MethodHandle fallback = result == MemorySegment.class
                ? MethodHandles.constant(result, MemorySegment.NULL)
                : MethodHandles.empty(MethodType.methodType(result));
        MethodHandle handler = MethodHandles.filterReturnValue(DEFER.bindTo(this), fallback);
        MethodHandle guarded = MethodHandles.catchException(method, Throwable.class, handler);
        MemoryLayout[] parameters =
                type.parameterList().stream().map(Handles::layoutOf).toArray(MemoryLayout[]::new);
        FunctionDescriptor descriptor = result == void.class
                ? FunctionDescriptor.ofVoid(parameters)
                : FunctionDescriptor.of(Handles.layoutOf(result), parameters);
        return Linker.nativeLinker().upcallStub(guarded, descriptor, arena).address();
    }

    /** Keeps a thread's first exception; what follows it is likely a consequence of the zero. */
    void defer(Throwable failure) {
        waiting.putIfAbsent(Thread.currentThread(), failure);
    }

    void rethrow() throws Throwable {
        Throwable failure = waiting.isEmpty() ? null : waiting.remove(Thread.currentThread());
        if (failure != null) {
            throw failure;
        }
    }
}
