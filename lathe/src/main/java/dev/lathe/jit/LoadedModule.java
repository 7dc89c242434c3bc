package dev.lathe.jit;

import dev.lathe.ir.Signature;
import dev.lathe.stackmap.StackMaps;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A module in this process. Any thread may call its functions, and it stays until it is {@link #close closed}.
 *
 * <table>
 *   <caption>The types that can cross between Java and IR</caption>
 *   <tr><th>IR<th>Java
 *   <tr><td>{@code void}, {@code i1}<td>{@code void}, {@code boolean}
 *   <tr><td>{@code i8}, {@code i16}, {@code i32}, {@code i64}<td>{@code byte}, {@code short}, {@code int}, {@code long}
 *   <tr><td>{@code float}, {@code double}<td>{@code float}, {@code double}
 *   <tr><td>{@code ptr}<td>{@link MemorySegment}
 * </table>
 */
public final class LoadedModule implements AutoCloseable {
    private final Map<String, Export> exports;
    private final Occupants occupants;
    private final List<Upcalls> upcalls;
    private final Patchpoints patchpoints;

    LoadedModule(Map<String, Export> exports, Occupants occupants, List<Upcalls> upcalls, Patchpoints patchpoints) {
        this.patchpoints = patchpoints;
        this.exports = exports;
        this.occupants = occupants;
        this.upcalls = upcalls;
    }

    /**
     * {@return a handle that calls a function, whose type follows from the function's} Its segments must be native.
     * After {@link #close} it throws {@link IllegalStateException}. Keep it in a {@code static final} field, or use
     * {@link #bind}, to have the JVM compile the call inline.
     *
     * @throws IllegalArgumentException if the module exports no such function, or Java cannot call it
     */
    public MethodHandle function(String name) {
        return handle(name, false);
    }

    /**
     * {@return a handle as from {@link #function} that also takes segments of the heap} No garbage can be collected
     * while it runs, so it suits short calls.
     *
     * @throws IllegalArgumentException also if the module can call Java, which such a call must not do
     */
    public MethodHandle functionOnHeap(String name) {
        if (!upcalls.isEmpty()) {
            throw new IllegalArgumentException("'" + name + "' cannot take heap memory, since its module calls Java");
        }
        return handle(name, true);
    }

    private MethodHandle handle(String name, boolean takesHeap) {
        Export export = require(name);
        Signature signature = export.signature();
        if (signature == null) {
            throw new IllegalArgumentException("'" + name + "' is not a function");
        }
        return Handles.guarded(Handles.downcall(name, signature, export.address(), takesHeap), occupants, upcalls);
    }

    /**
     * {@return an object whose abstract methods call the functions of the same names} A method may take an array of
     * primitives for a pointer, and then works as {@link #functionOnHeap} says.
     *
     * @param lookup {@code MethodHandles.lookup()}, from a class that can implement the interface
     * @throws IllegalArgumentException if a method has no function of its name and type
     */
    public <T> T bind(Class<T> type, MethodHandles.Lookup lookup) {
        return InterfaceBinder.bind(this, type, lookup);
    }

    /**
     * {@return the memory of a variable or a function that the module exports} Unlike a handle it is not guarded: it
     * must not be used after {@link #close}, nor written if it is code or a constant.
     */
    public MemorySegment symbol(String name) {
        Export export = require(name);
        if (export.descriptor() != 0) {
            throw new IllegalArgumentException("'" + name + "' is thread-local, and has no one address");
        }
        return Natives.at(export.address(), export.size());
    }

    /** {@return the module's stack maps, with the addresses that its code has here} They are empty if it has none. */
    public StackMaps stackMaps() {
        return patchpoints.maps();
    }

    /**
     * Makes the patchpoints with an id call another function. This is safe while they run, on any thread, and from
     * within the call itself. Where the machine builds the address in several instructions, no other thread may be among
     * those. The caller keeps the target alive.
     *
     * @throws IllegalArgumentException unless there is such a patchpoint, and it calls a constant address
     */
    public void redirect(long id, MemorySegment target) {
        occupants.enter();
        try {
            patchpoints.redirect(id, Handles.requireNative(target).address());
        } finally {
            occupants.leave();
        }
    }

    /**
     * Replaces the bytes of the patchpoints with an id by machine code, followed by no-ops. The code must keep the
     * registers that the stack map lists as live.
     *
     * @throws IllegalArgumentException unless there is such a patchpoint, with room for the code
     * @throws IllegalStateException if a call into the module is running, or another module links to it
     */
    public void patch(long id, byte[] code) {
        occupants.whileEmpty(() -> patchpoints.replace(id, code.clone()));
    }

    /**
     * Refuses further calls. Once those that are running have returned, and the modules that link to this one are
     * freed, its destructors and {@code atexit} routines run and its memory is freed. Closing again does nothing.
     */
    @Override
    public void close() {
        occupants.close();
    }

    private Export require(String name) {
        occupants.requireOpen();
        Export export = export(Imports.symbolName(name));
        if (export == null) {
            throw new IllegalArgumentException("the module exports no '" + name + "'");
        }
        return export;
    }

    @Nullable
    Export export(String symbol) {
        return exports.get(symbol);
    }

    Occupants occupants() {
        return occupants;
    }

    List<Upcalls> upcalls() {
        return upcalls;
    }
}
