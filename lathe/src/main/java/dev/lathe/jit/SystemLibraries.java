package dev.lathe.jit;

import java.util.List;

/** The libraries that compiled code expects to find without asking. Each is opened when a search first reaches it. */
final class SystemLibraries {
    private static final List<String> NAMES =
            List.of("libc.so.6", "libm.so.6", "libgcc_s.so.1", "libstdc++.so.6", "libatomic.so.1");

    /** The compiler's support library, which holds the unwinder. A routine is 0 if the system lacks the library. */
    private static final class Support {
        static final long LIBRARY = Natives.openLibrary("libgcc_s.so.1");
        static final long REGISTER_FRAMES = routine("__register_frame");
        static final long DEREGISTER_FRAMES = routine("__deregister_frame");
        static final long CLEAR_CACHE = routine("__clear_cache");

        private static long routine(String name) {
            return LIBRARY == 0 ? 0 : Natives.find(LIBRARY, name);
        }
    }

    private final long[] handles = new long[NAMES.size()];

    /** The handle of the first library that defines a symbol, or 0. */
    long libraryOf(String symbol) {
        for (int index = 0; index < handles.length; index++) {
            if (handles[index] == 0) {
                handles[index] = Natives.openLibrary(NAMES.get(index));
            }
            if (handles[index] != 0 && Natives.find(handles[index], symbol) != 0) {
                return handles[index];
            }
        }
        return 0;
    }

    /** Lets exceptions pass through the code that an {@code .eh_frame} describes. */
    static void registerFrames(long address) {
        callIfThere(Support.REGISTER_FRAMES, address, 0);
    }

    static void deregisterFrames(long address) {
        callIfThere(Support.DEREGISTER_FRAMES, address, 0);
    }

    static void clearInstructionCache(long address, long size) {
        callIfThere(Support.CLEAR_CACHE, address, address + size);
    }

    private static void callIfThere(long routine, long first, long second) {
        if (routine != 0) {
            Natives.call(routine, first, second);
        }
    }
}
