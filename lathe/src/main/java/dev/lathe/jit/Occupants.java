package dev.lathe.jit;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Counts the calls that are running in a module, so that it is freed only after the last.
 *
 * <p>Two atomic instructions would double the cost of a call, so the first thread that calls becomes the <i>regular</i>,
 * and counts in a field of its own without any. Its count and the {@code open} flag may then pass each other in its
 * store buffer; whoever shuts the gate from another thread therefore first stops the regular for a moment, by asking
 * for its stack, which drains that buffer.
 */
final class Occupants {
    private static final VarHandle REGULAR_CALLS = regularCalls();

    private final Runnable free;
    private final AtomicReference<@Nullable Thread> regular = new AtomicReference<>();
    private final AtomicInteger otherCalls = new AtomicInteger();

    @SuppressWarnings("UnusedVariable") // It is used through its handle.
    private int regularCalls;

    private volatile boolean open = true;
    private boolean closed;
    private boolean freed;
    private int dependents;

    Occupants(Runnable free) {
        this.free = free;
    }

    private static VarHandle regularCalls() {
        try {
            return MethodHandles.lookup().findVarHandle(Occupants.class, "regularCalls", int.class);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(impossible.getMessage(), impossible);
        }
    }

    void enter() {
        count(1);
        if (!open) {
            enterSlowly();
        }
    }

    /** Waits for {@link #whileEmpty} to end, if that is why the gate is shut. */
    private void enterSlowly() {
        leave();
        synchronized (this) {
            requireOpen();
            count(1);
        }
    }

    void leave() {
        count(-1);
        if (!open) {
            freeIfUnused();
        }
    }

    private void count(int change) {
        Thread thread = Thread.currentThread();
        if (thread.equals(regular.getPlain())
                || (change > 0 && regular.get() == null && regular.compareAndSet(null, thread))) {
            REGULAR_CALLS.setOpaque(this, (int) REGULAR_CALLS.get(this) + change);
        } else {
            otherCalls.addAndGet(change);
        }
    }

    synchronized void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the module is closed");
        }
    }

    /** Keeps the module for another that links to it, until {@link #release}. */
    synchronized void retain() {
        requireOpen();
        dependents++;
    }

    void release() {
        synchronized (this) {
            dependents--;
        }
        freeIfUnused();
    }

    void close() {
        synchronized (this) {
            if (!closed) {
                closed = true;
                shutGate();
            }
        }
        freeIfUnused();
    }

    /** Runs an action while no call is running and none can start, or throws if that cannot be made sure. */
    synchronized void whileEmpty(Runnable action) {
        requireOpen();
        shutGate();
        try {
            if (isOccupied()) {
                throw new IllegalStateException("code of the module may be running");
            }
            action.run();
        } finally {
            open = true;
        }
    }

    @SuppressWarnings("ReturnValueIgnored")
    private void shutGate() {
        open = false;
        Thread other = regular.get();
        if (other != null && !other.equals(Thread.currentThread())) {
            other.getStackTrace();
        }
    }

    private boolean isOccupied() {
        return dependents > 0 || otherCalls.get() > 0 || (int) REGULAR_CALLS.getVolatile(this) > 0;
    }

    private void freeIfUnused() {
        synchronized (this) {
            if (!closed || freed || isOccupied()) {
                return;
            }
            freed = true;
        }
        free.run();
    }
}
