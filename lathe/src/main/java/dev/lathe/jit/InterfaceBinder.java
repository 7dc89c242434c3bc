package dev.lathe.jit;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Implements an interface by the functions of a module. Each method invokes a handle that is a constant of a hidden
 * class, so the JVM compiles a call through the interface like a call through a {@code static final} handle.
 */
final class InterfaceBinder {
    private InterfaceBinder() {}

    static <T> T bind(LoadedModule module, Class<T> type, MethodHandles.Lookup lookup) {
        if (!type.isInterface()) {
            throw new IllegalArgumentException(type.getName() + " is not an interface");
        }
        Map<String, Method> methods = new TreeMap<>();
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())) {
                methods.put(method.getName() + typeOf(method), method);
            }
        }
        List<Method> ordered = List.copyOf(methods.values());
        List<MethodHandle> handles =
                ordered.stream().map(method -> handleFor(module, method)).toList();
        byte[] code = ClassFile.of()
                .build(
                        ClassDesc.of(lookup.lookupClass().getPackageName(), "Bound" + type.getSimpleName()),
                        builder -> writeClass(builder, type, ordered));
        try {
            MethodHandles.Lookup bound = lookup.defineHiddenClassWithClassData(code, handles, true);
            return type.cast(bound.findConstructor(bound.lookupClass(), MethodType.methodType(void.class))
                    .invoke());
        } catch (Throwable failure) {
            throw new IllegalArgumentException(lookup + " cannot implement " + type.getName(), failure);
        }
    }

    private static MethodType typeOf(Method method) {
        return MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    }

    private static MethodHandle handleFor(LoadedModule module, Method method) {
        MethodType wanted = typeOf(method);
        boolean takesArrays = wanted.parameterList().stream().anyMatch(Class::isArray);
        MethodHandle handle = takesArrays ? module.functionOnHeap(method.getName()) : module.function(method.getName());
        MethodType own = handle.type();
        for (int index = 0; index < Math.min(wanted.parameterCount(), own.parameterCount()); index++) {
            if (wanted.parameterType(index).isArray() && own.parameterType(index) == MemorySegment.class) {
                handle = MethodHandles.filterArguments(handle, index, segmentOf(wanted.parameterType(index)));
            }
        }
        if (!handle.type().equals(wanted)) {
            throw new IllegalArgumentException("'" + method.getName() + "' has the type " + own + ", not " + wanted);
        }
        return handle;
    }

    private static MethodHandle segmentOf(Class<?> array) {
        try {
            return MethodHandles.publicLookup()
                    .findStatic(MemorySegment.class, "ofArray", MethodType.methodType(MemorySegment.class, array));
        } catch (ReflectiveOperationException missing) {
            throw new IllegalArgumentException("native code cannot take a " + array.getSimpleName(), missing);
        }
    }

    private static void writeClass(ClassBuilder builder, Class<?> type, List<Method> methods) {
        builder.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL)
                .withInterfaceSymbols(ClassDesc.ofDescriptor(type.descriptorString()));
        builder.withMethodBody(
                ConstantDescs.INIT_NAME,
                ConstantDescs.MTD_void,
                ClassFile.ACC_PUBLIC,
                code -> code.aload(0)
                        .invokespecial(ConstantDescs.CD_Object, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
                        .return_());
        for (int index = 0; index < methods.size(); index++) {
            int number = index;
            MethodTypeDesc descriptor =
                    MethodTypeDesc.ofDescriptor(typeOf(methods.get(index)).descriptorString());
            builder.withMethodBody(
                    methods.get(index).getName(),
                    descriptor,
                    ClassFile.ACC_PUBLIC,
                    code -> writeCall(code, number, descriptor));
        }
    }

    private static void writeCall(CodeBuilder code, int number, MethodTypeDesc descriptor) {
        code.ldc(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_CLASS_DATA_AT, ConstantDescs.DEFAULT_NAME, ConstantDescs.CD_MethodHandle, number));
        for (int index = 0; index < descriptor.parameterCount(); index++) {
            code.loadLocal(TypeKind.from(descriptor.parameterType(index)), code.parameterSlot(index));
        }
        code.invokevirtual(ConstantDescs.CD_MethodHandle, "invokeExact", descriptor)
                .return_(TypeKind.from(descriptor.returnType()));
    }
}
