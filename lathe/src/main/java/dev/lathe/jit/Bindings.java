package dev.lathe.jit;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.object.ImageSymbol;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.object.memory.ImageLayout;
import dev.lathe.object.memory.ImageLinker;
import dev.lathe.target.GlobalSymbols;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the symbols that one image leaves undefined, and holds on to whatever defines them. */
final class Bindings implements ImageLinker.Surroundings {
    private final IrModule module;
    private final ImageLayout layout;
    private final Imports imports;
    private final Resources resources;
    private final SystemLibraries system = new SystemLibraries();
    private final List<Long> libraries = new ArrayList<>();
    private final Map<String, Long> addresses = new HashMap<>();
    private final Map<String, long[]> foreignPairs = new HashMap<>();
    private final Set<Upcalls> upcalls = new LinkedHashSet<>();
    private final Upcalls ownUpcalls = new Upcalls();

    private @Nullable LoadedModule support;
    private long descriptor;

    Bindings(IrModule module, ImageLayout layout, Imports imports, Resources resources) {
        this.module = module;
        this.layout = layout;
        this.imports = imports;
        this.resources = resources;
    }

    /** Throws one exception that names all symbols that are missing. */
    void resolveAll(Supplier<LoadedModule> loadSupport) {
        imports.libraries().forEach(this::open);
        List<String> missing = new ArrayList<>();
        for (ImageSymbol symbol : layout.image().symbols()) {
            if (symbol.kind() != ImageSymbol.Kind.UNDEFINED || symbol.name().equals("_GLOBAL_OFFSET_TABLE_")) {
                continue;
            }
            if (RuntimeSupport.NAMES.contains(symbol.name()) && support == null) {
                support = loadSupport.get();
                resources.onRelease(support::close);
            }
            if (!resolve(symbol) && symbol.binding() != SymbolAttribute.WEAK) {
                missing.add(symbol.name());
            }
        }
        if (!missing.isEmpty()) {
            throw new LoadException(missing);
        }
    }

    private void open(String library) {
        long handle = Natives.openLibrary(library);
        if (handle == 0) {
            throw new LoadException("the library " + library + " cannot be loaded: " + Natives.libraryError());
        }
        libraries.add(handle);
    }

    private boolean resolve(ImageSymbol symbol) {
        String name = symbol.name();
        MemorySegment given = imports.addresses().get(name);
        MethodHandle method = imports.methods().get(name);
        if (given != null || method != null) {
            addresses.put(
                    name,
                    method != null
                            ? upcall(name, method)
                            : Objects.requireNonNull(given).address());
            return true;
        }
        if (name.startsWith("__cxa_thread_atexit")) {
            resources.keepForever();
        }
        return (support != null && takeFrom(support, name))
                || imports.modules().stream().anyMatch(other -> takeFrom(other, name))
                || takeFromLibrary(symbol);
    }

    private long upcall(String name, MethodHandle method) {
        Attributes result = Attributes.NONE;
        for (Global global : module.globals()) {
            if (global instanceof IrFunction declared
                    && GlobalSymbols.nameOf(global).equals(name)) {
                MethodType type = Handles.typeOf(name, declared.signature());
                if (!type.equals(method.type()) || declared.signature().type().variadic()) {
                    throw new LoadException("'" + name + "' is declared as " + declared.valueType()
                            + ", which the Java method " + method.type() + " does not suit");
                }
                result = declared.signature().resultAttributes();
            }
        }
        upcalls.add(ownUpcalls);
        return ownUpcalls.addressOf(method, result, resources.arena());
    }

    private boolean takeFrom(LoadedModule other, String name) {
        Export export = other.export(name);
        if (export == null) {
            return false;
        }
        other.occupants().retain();
        resources.onRelease(other.occupants()::release);
        upcalls.addAll(other.upcalls());
        addresses.put(name, export.address());
        if (export.descriptor() != 0) {
            foreignPairs.put(name, new long[] {export.descriptor(), export.address()});
        }
        return true;
    }

    private boolean takeFromLibrary(ImageSymbol symbol) {
        String name = symbol.name();
        long library = libraries.stream()
                .filter(handle -> Natives.find(handle, name) != 0)
                .findFirst()
                .orElseGet(() -> system.libraryOf(name));
        if (library != 0) {
            addresses.put(name, Natives.find(library, name));
        }
        if (library != 0 && symbol.type() == SymbolAttribute.THREAD_LOCAL) {
            foreignPairs.put(
                    name, new long[] {newDescriptor(0, 0, 0, library), Natives.cString(resources.arena(), name)});
        }
        return library != 0;
    }

    /** Sets up the image's own thread-local data, whose template is at an address. */
    void describeThreadLocals(long template) {
        MemorySegment key = resources.arena().allocate(ValueLayout.JAVA_INT);
        long free = Natives.inC("free");
        if ((int) Natives.call(Natives.inC("pthread_key_create"), key.address(), free) != 0) {
            throw new LoadException("too many modules with thread-local data are loaded at once");
        }
        int number = key.get(ValueLayout.JAVA_INT, 0);
        resources.onRelease(() -> {
            Natives.call(free, Natives.call(Natives.inC("pthread_getspecific"), number));
            Natives.call(Natives.inC("pthread_key_delete"), number);
        });
        descriptor = newDescriptor(number, layout.templateAlignment(), layout.templateSize(), template);
    }

    private long newDescriptor(long... words) {
        return resources.arena().allocateFrom(ValueLayout.JAVA_LONG, words).address();
    }

    @Override
    public long addressOf(ImageSymbol symbol) {
        return addresses.getOrDefault(symbol.name(), 0L);
    }

    @Override
    public long[] pairOf(ImageSymbol symbol) {
        if (symbol.kind() != ImageSymbol.Kind.UNDEFINED) {
            return new long[] {descriptor, layout.definitionOf(symbol) - layout.templateStart()};
        }
        long[] pair = foreignPairs.get(symbol.name());
        if (pair == null) {
            throw new LoadException("'" + symbol.name() + "' is declared thread-local, but is not defined so");
        }
        return pair;
    }

    /** What identifies the module to {@code __cxa_atexit}; 0 if its code does not use one. */
    long exitHandle() {
        Export handle = support == null ? null : support.export("__dso_handle");
        return handle == null ? 0 : handle.address();
    }

    /** Those of the module and of all that it links to. */
    Set<Upcalls> upcalls() {
        return upcalls;
    }
}
