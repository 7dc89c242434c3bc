package dev.lathe.jit;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What a {@link Jit} offers to the modules that it loads, in the order in which it is searched. */
record Imports(
        Map<String, MemorySegment> addresses,
        Map<String, MethodHandle> methods,
        List<LoadedModule> modules,
        List<String> libraries) {
    static final Imports NONE = new Imports(Map.of(), Map.of(), List.of(), List.of());

    Imports withAddress(String name, MemorySegment address) {
        return new Imports(plus(addresses, name, address), minus(methods, name), modules, libraries);
    }

    Imports withMethod(String name, MethodHandle method) {
        return new Imports(minus(addresses, name), plus(methods, name, method), modules, libraries);
    }

    Imports withModule(LoadedModule module) {
        return new Imports(
                addresses,
                methods,
                Stream.concat(modules.stream(), Stream.of(module)).toList(),
                libraries);
    }

    Imports withLibrary(String library) {
        return new Imports(
                addresses,
                methods,
                modules,
                Stream.concat(libraries.stream(), Stream.of(library)).toList());
    }

    /** A name as symbols have it: one byte of its UTF-8 in each {@code char}. */
    static String symbolName(String name) {
        return new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    private static <T> Map<String, T> plus(Map<String, T> map, String name, T value) {
        Map<String, T> copy = new HashMap<>(map);
        copy.put(symbolName(name), Objects.requireNonNull(value));
        return copy;
    }

    private static <T> Map<String, T> minus(Map<String, T> map, String name) {
        Map<String, T> copy = new HashMap<>(map);
        copy.remove(symbolName(name));
        return copy;
    }
}
