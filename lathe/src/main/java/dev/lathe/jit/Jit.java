package dev.lathe.jit;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.builder.BuiltModule;
import dev.lathe.pipeline.ModuleSource;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.SettingsSource;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

/**
 * Compiles modules and loads them into this process. It is immutable, and any number of threads may use one at once.
 * Keep it: its first load builds the machine's tables, which it shares with its copies.
 *
 * {@snippet :
 * try (LoadedModule code = Jit.create().load(module.build())) {
 *     long sum = (long) code.function("add").invokeExact(40L, 2L);
 * }
 * }
 *
 * <p>A symbol that a module does not define is looked for among the symbols and functions given here, then in the
 * modules, then in the libraries, and last in libc, libm, libgcc_s, libstdc++ and libatomic.
 */
public final class Jit {
    private final Loader.OnDemand loaders;
    private final Imports imports;
    private final Set<Observer> observers;

    private Jit(Loader.OnDemand loaders, Imports imports, Set<Observer> observers) {
        this.loaders = loaders;
        this.imports = imports;
        this.observers = observers;
    }

    /** {@return a JIT with the default compiler} */
    public static Jit create() {
        return of(Compiler.create());
    }

    /** {@return a JIT with a compiler's options} Unless that names a processor, code is made for this computer's. */
    public static Jit of(Compiler compiler) {
        Settings settings = ((SettingsSource) compiler).settings(Settings.Format.OBJECT, true);
        return new Jit(new Loader.OnDemand(settings), Imports.NONE, Set.of());
    }

    /** {@return a copy in which a name stands for native memory or code} The caller keeps that alive. */
    public Jit withSymbol(String name, MemorySegment address) {
        if (!address.isNative()) {
            throw new IllegalArgumentException("'" + name + "' must stand for native memory, not for the heap");
        }
        return new Jit(loaders, imports.withAddress(name, address), observers);
    }

    /**
     * {@return a copy in which a name stands for a Java method} The method's type must be the one that {@link
     * LoadedModule#function} would give the declaration. A pointer arrives as a segment of length zero.
     *
     * <p>If the method throws, the code that called it gets zero and runs on. The first such exception is thrown when
     * that thread's call into the module returns.
     */
    public Jit withFunction(String name, MethodHandle method) {
        return new Jit(loaders, imports.withMethod(name, method), observers);
    }

    /** {@return a copy that links to what a module exports} That module is not freed before those that use it. */
    public Jit withModule(LoadedModule module) {
        return new Jit(loaders, imports.withModule(Objects.requireNonNull(module)), observers);
    }

    /** {@return a copy that links to a shared library, by its path or by a name such as {@code libz.so.1}} */
    public Jit withLibrary(String library) {
        return new Jit(loaders, imports.withLibrary(Objects.requireNonNull(library)), observers);
    }

    /**
     * {@return a copy that shows gdb each module, from before its constructors run until it is freed} gdb then knows the
     * module's functions, and the lines and variables of its debug information. It may be attached at any time. Each
     * module costs the memory of its object file.
     */
    public Jit withGdb() {
        return observedBy(Observer.GDB);
    }

    /**
     * {@return a copy that adds each module's functions to {@code /tmp/perf-PID.map}, where perf finds their names} The
     * file is never removed, since perf reads it after the process has ended.
     */
    public Jit withPerfMap() {
        return observedBy(Observer.PERF);
    }

    private Jit observedBy(Observer observer) {
        Set<Observer> more = EnumSet.of(observer);
        more.addAll(observers);
        return new Jit(loaders, imports, more);
    }

    /** {@return a built module, compiled and loaded as by {@link #load(Input)}} */
    public LoadedModule load(BuiltModule module) {
        return load(Input.of(module));
    }

    /**
     * {@return a module, compiled and loaded, whose constructors have run}
     *
     * @throws dev.lathe.diagnostic.CompileException if it cannot be compiled
     * @throws LoadException if it needs symbols that nothing defines, or if this computer cannot run it
     */
    public LoadedModule load(Input input) {
        Loader loader = loaders.get();
        return loader.load(((ModuleSource) input).module(loader.machine()), imports, observers);
    }
}
