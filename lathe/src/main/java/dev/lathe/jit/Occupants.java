package dev.lathe.jit;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Counts the calls that are running in a module, so that it is freed only after the last.
 *
 * <p>Two atomic instructions would double the cost of a call, so the first thread that calls becomes the <i>regular</i>,
 * and raises a flag of its own without any. That flag and {@code open} may then pass each other in its store
 * buffer; whoever shuts the gate from another thread therefore first stops the regular for a moment, by asking
 * for its stack, which drains that buffer.
 */
final class Occupants {
    private static final VarHandle REGULAR_IS_INSIDE = regularIsInside();

    private final Runnable free;

    private final AtomicInteger otherCalls = new AtomicInteger();

    /** Set once, under the lock. A thread that sees an old value only takes the slow way. */
    private @Nullable Thread regular;

    private boolean regularIsInside;

    private volatile boolean open = true;
    private boolean closed;
    private boolean freed;
    private int dependents;

    Occupants(Runnable free) {
        this.free = free;
    }

    private static VarHandle regularIsInside() {
        try {
            return MethodHandles.lookup().findVarHandle(Occupants.class, "regularIsInside", boolean.class);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(impossible.getMessage(), impossible);
        }
    }

    /** The quick way in, which is only for the regular, and not for its nested calls. Tells whether it was taken. */
    boolean enterAsRegular() {
        if (!Thread.currentThread().equals(regular) || regularIsInside) {
            return false;
        }
        REGULAR_IS_INSIDE.setOpaque(this, true);
        if (open) {
            return true;
        }
        leaveAsRegular();
        return false;
    }

    void leaveAsRegular() {
        REGULAR_IS_INSIDE.setOpaque(this, false);
        if (!open) {
            freeIfUnused();
        }
    }

    void enter() {
        if (regular == null) {
            becomeRegular();
        }
        otherCalls.incrementAndGet();
        if (!open) {
            enterSlowly();
        }
    }

    private synchronized void becomeRegular() {
        regular = regular == null ? Thread.currentThread() : regular;
    }

    /** Waits for {@link #whileEmpty} to end, if that is why the gate is shut. */
    private void enterSlowly() {
        leave();
        synchronized (this) {
            requireOpen();
            otherCalls.incrementAndGet();
        }
    }

    void leave() {
        otherCalls.decrementAndGet();
        if (!open) {
            freeIfUnused();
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
        Thread other = regular;
        if (other != null && !other.equals(Thread.currentThread())) {
            other.getStackTrace();
        }
    }

    private boolean isOccupied() {
        return dependents > 0 || otherCalls.get() > 0 || (boolean) REGULAR_IS_INSIDE.getVolatile(this);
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
