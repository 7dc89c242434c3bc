package dev.lathe.jit;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Calls the C library. Every routine that the JIT needs takes at most six integers or pointers and gives at most one,
 * so a single downcall handle serves them all; making each further one would cost milliseconds.
 */
@SuppressWarnings("restricted")
final class Natives {
    private static final int MOST_ARGUMENTS = 6;
    private static final int BIND_NOW = 2;

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final long OPEN = inC("dlopen");
    private static final long FIND = inC("dlsym");
    /** Looking it up after a failure would clear the message. */
    private static final long LAST_ERROR = inC("dlerror");

    private Natives() {}

    static long inC(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name).address();
    }

    /** The result is only as wide as the routine's: cast it if that is an {@code int}. */
    static long call(long routine, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try {
            return (long)
                    CALL.invokeExact(MemorySegment.ofAddress(routine), all[0], all[1], all[2], all[3], all[4], all[5]);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** The handle of a shared library, which then stays loaded; 0 if there is none of this name. */
    static long openLibrary(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return call(OPEN, arena.allocateFrom(name).address(), BIND_NOW);
        }
    }

    /** Why the last {@link #openLibrary} of this thread failed. */
    static String libraryError() {
        long text = call(LAST_ERROR);
        return text == 0 ? "it cannot be opened" : at(text, Long.MAX_VALUE).getString(0);
    }

    /** The address of a symbol in a library, or 0. */
    static long find(long library, String name) {
        try (Arena arena = Arena.ofConfined()) {
            return call(FIND, library, cString(arena, name));
        }
    }

    /** A symbol's name, which has one byte in each {@code char}, as C wants it. */
    static long cString(Arena arena, String name) {
        return arena.allocateFrom(name, StandardCharsets.ISO_8859_1).address();
    }

    static MemorySegment at(long address, long size) {
        return MemorySegment.ofAddress(address).reinterpret(size);
    }
}
