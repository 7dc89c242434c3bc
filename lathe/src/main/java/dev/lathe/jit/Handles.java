package dev.lathe.jit;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.Signature;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps the types of IR to those of Java, and makes the method handles that call loaded functions. */
@SuppressWarnings("restricted")
final class Handles {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodHandle ENTER = method(LOOKUP, Occupants.class, "enter", void.class);
    private static final MethodHandle ENTER_AS_REGULAR =
            method(LOOKUP, Occupants.class, "enterAsRegular", boolean.class);
    private static final MethodHandle LEAVE = method(LOOKUP, Occupants.class, "leave", void.class);
    private static final MethodHandle LEAVE_AS_REGULAR = method(LOOKUP, Occupants.class, "leaveAsRegular", void.class);
    private static final MethodHandle RETHROW = method(LOOKUP, Upcalls.class, "rethrow", void.class);
    private static final MethodHandle REQUIRE_NATIVE =
            function("requireNative", MemorySegment.class, MemorySegment.class);
    private static final MethodHandle UNSIGNED_BYTE = function("unsigned", int.class, byte.class);
    private static final MethodHandle UNSIGNED_SHORT = function("unsigned", int.class, short.class);
    private static final MethodHandle ALL_ONES = function("allOnes", int.class, boolean.class);

    private static final Map<Class<?>, MemoryLayout> LAYOUTS = Map.ofEntries(
            Map.entry(boolean.class, ValueLayout.JAVA_BOOLEAN),
            Map.entry(byte.class, ValueLayout.JAVA_BYTE),
            Map.entry(short.class, ValueLayout.JAVA_SHORT),
            Map.entry(char.class, ValueLayout.JAVA_CHAR),
            Map.entry(int.class, ValueLayout.JAVA_INT),
            Map.entry(long.class, ValueLayout.JAVA_LONG),
            Map.entry(float.class, ValueLayout.JAVA_FLOAT),
            Map.entry(double.class, ValueLayout.JAVA_DOUBLE),
            Map.entry(MemorySegment.class, ValueLayout.ADDRESS));

    private Handles() {}

    static MethodHandle method(
            MethodHandles.Lookup lookup, Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return lookup.findVirtual(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(impossible.getMessage(), impossible);
        }
    }

    private static MethodHandle function(String name, Class<?> result, Class<?> parameter) {
        try {
            return LOOKUP.findStatic(Handles.class, name, MethodType.methodType(result, parameter));
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(impossible.getMessage(), impossible);
        }
    }

    static MemoryLayout layoutOf(Class<?> type) {
        MemoryLayout layout = LAYOUTS.get(type);
        if (layout == null) {
            throw new IllegalArgumentException("native code cannot pass a " + type.getName());
        }
        return layout;
    }

    /** The Java type of a function; for a variadic one, of its fixed part. */
    static MethodType typeOf(String name, Signature signature) {
        List<Class<?>> parameters = new ArrayList<>();
        for (int index = 0; index < signature.type().parameters().size(); index++) {
            Attributes attributes = signature.parameterAttributes().get(index);
            if (attributes.has("byval") || attributes.has("sret") || attributes.has("nest")) {
                throw new IllegalArgumentException(
                        "Java cannot pass parameter " + index + " of '" + name + "' as its attributes ask");
            }
            parameters.add(classOf(name, signature.type().parameters().get(index)));
        }
        if (!signature.convention().equals(Signature.C_CONVENTION)) {
            throw new IllegalArgumentException(
                    "'" + name + "' has the convention " + signature.convention() + ", and Java only C's");
        }
        return MethodType.methodType(classOf(name, signature.type().result()), parameters);
    }

    private static Class<?> classOf(String name, IrType type) {
        return switch (type instanceof PointerType ? "ptr" : type.toString()) {
            case "void" -> void.class;
            case "i1" -> boolean.class;
            case "i8" -> byte.class;
            case "i16" -> short.class;
            case "i32" -> int.class;
            case "i64" -> long.class;
            case "float" -> float.class;
            case "double" -> double.class;
            case "ptr" -> MemorySegment.class;
            default ->
                throw new IllegalArgumentException(
                        "Java has no type for the '" + type + "' of '" + name + "'; pass it through memory");
        };
    }

    /** A handle that calls the function at an address, with no check that it is still there. */
    static MethodHandle downcall(String name, Signature signature, long address, boolean takesHeap) {
        MethodType type = typeOf(name, signature);
        MethodHandle[] extensions = new MethodHandle[type.parameterCount()];
        MemoryLayout[] parameters = new MemoryLayout[extensions.length];
        for (int index = 0; index < extensions.length; index++) {
            MethodHandle extension = extension(
                    type.parameterType(index), signature.parameterAttributes().get(index));
            extensions[index] = extension;
            parameters[index] = layoutOf(extension == null ? type.parameterType(index) : int.class);
        }
        // Only the lowest bit of an i1 is defined, and that is the one that a cast from byte tests.
        Class<?> result = type.returnType() == boolean.class ? byte.class : type.returnType();
        FunctionDescriptor descriptor = result == void.class
                ? FunctionDescriptor.ofVoid(parameters)
                : FunctionDescriptor.of(layoutOf(result), parameters);
        MethodHandle call = Linker.nativeLinker()
                .downcallHandle(MemorySegment.ofAddress(address), descriptor, options(signature, takesHeap));
        return MethodHandles.explicitCastArguments(MethodHandles.filterArguments(call, 0, extensions), type);
    }

    private static Linker.Option[] options(Signature signature, boolean takesHeap) {
        List<Linker.Option> options = new ArrayList<>();
        if (signature.type().variadic()) {
            options.add(
                    Linker.Option.firstVariadicArg(signature.type().parameters().size()));
        }
        if (takesHeap) {
            options.add(Linker.Option.critical(true));
        }
        return options.toArray(Linker.Option[]::new);
    }

    /** Java extends a boolean with zeroes and a number with its sign; this mends that where the IR asks otherwise. */
    private static @Nullable MethodHandle extension(Class<?> type, Attributes attributes) {
        if (type == boolean.class) {
            return attributes.has("signext") ? ALL_ONES : null;
        } else if (attributes.has("zeroext") && (type == byte.class || type == short.class)) {
            return type == byte.class ? UNSIGNED_BYTE : UNSIGNED_SHORT;
        }
        return null;
    }

    static int unsigned(byte value) {
        return Byte.toUnsignedInt(value);
    }

    static int unsigned(short value) {
        return Short.toUnsignedInt(value);
    }

    static int allOnes(boolean value) {
        return value ? -1 : 0;
    }

    /** Counts the call among the module's occupants, and throws what its calls of Java have thrown. */
    static MethodHandle guarded(MethodHandle call, Occupants occupants, List<Upcalls> upcalls) {
        MethodHandle checked = call;
        for (Upcalls source : upcalls) {
            checked = MethodHandles.filterReturnValue(checked, passingOnResult(call, RETHROW.bindTo(source)));
        }
        MethodHandle counted = withFinally(checked, LEAVE.bindTo(occupants));
        return MethodHandles.guardWithTest(
                ENTER_AS_REGULAR.bindTo(occupants),
                withFinally(checked, LEAVE_AS_REGULAR.bindTo(occupants)),
                MethodHandles.foldArguments(counted, ENTER.bindTo(occupants)));
    }

    private static MethodHandle withFinally(MethodHandle call, MethodHandle action) {
        return MethodHandles.tryFinally(
                call, MethodHandles.dropArguments(passingOnResult(call, action), 0, Throwable.class));
    }

    /** A handle that takes the result of {@code call}, runs an action, and gives the result. */
    private static MethodHandle passingOnResult(MethodHandle call, MethodHandle action) {
        Class<?> result = call.type().returnType();
        MethodHandle passOn = result == void.class
                ? MethodHandles.empty(MethodType.methodType(result))
                : MethodHandles.identity(result);
        return MethodHandles.foldArguments(passOn, action);
    }

    /**
     * Gives a method the manners of a function: only the lowest bit of an {@code i1} counts, and the result is extended
     * as it was declared. A pointer without an address becomes an exception of the method, where it can be caught.
     */
    static MethodHandle asNativeCodeCalls(MethodHandle method, Attributes resultAttributes) {
        MethodType type = method.type();
        for (int index = 0; index < type.parameterCount(); index++) {
            type = type.parameterType(index) == boolean.class ? type.changeParameterType(index, byte.class) : type;
        }
        MethodHandle cast = MethodHandles.explicitCastArguments(method, type);
        MethodHandle filter = type.returnType() == MemorySegment.class
                ? REQUIRE_NATIVE
                : extension(type.returnType(), resultAttributes);
        return filter == null ? cast : MethodHandles.filterReturnValue(cast, filter);
    }

    static MemorySegment requireNative(MemorySegment segment) {
        if (!segment.isNative()) {
            throw new IllegalArgumentException("a segment of the heap cannot be returned to native code");
        }
        return segment;
    }
}
