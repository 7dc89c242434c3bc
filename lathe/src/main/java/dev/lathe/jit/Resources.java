package dev.lathe.jit;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What a loaded module holds, and gives back in reverse order when it is run. */
final class Resources implements Runnable {
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private @Nullable Arena arena;
    private boolean keptForever;

    void onRelease(Runnable release) {
        releases.push(release);
    }

    /** Native memory and stubs that live as long as the module. */
    @SuppressWarnings("MustBeClosedChecker") // It is the last thing to be released.
    Arena arena() {
        if (arena == null) {
            arena = Arena.ofShared();
            releases.addLast(arena::close);
        }
        return arena;
    }

    /** For a module whose code the C library may call at a time that nobody can tell. */
    void keepForever() {
        keptForever = true;
    }

    @Override
    public void run() {
        while (!keptForever && !releases.isEmpty()) {
            releases.pop().run();
        }
    }
}
