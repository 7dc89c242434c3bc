package dev.lathe.pipeline;

import java.util.PriorityQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tasks that several threads take in order, the least first. A task may add further ones. */
final class WorkQueue<T extends Comparable<T>> {
    private final PriorityQueue<T> waiting = new PriorityQueue<>();
    private final Consumer<T> action;
    private final Runnable helper = this::work;
    private int running;
    private @Nullable Throwable failure;

    WorkQueue(Consumer<T> action) {
        this.action = action;
    }

    synchronized void add(T task) {
        waiting.add(task);
        notifyAll();
    }

    /**
     * Works, with up to {@code helpers} others, until no task is left. It never waits for a helper to start, so a busy
     * executor only makes it slower. What a task throws ends the work, and is thrown here.
     *
     * @param executor runs the helpers; without one, each gets a new thread
     */
    void drain(int helpers, @Nullable Executor executor) {
        for (int index = 0; index < helpers; index++) {
            startHelper(executor);
        }
        work();
        if (Thread.currentThread().isInterrupted()) {
            fail(new CancellationException("the compilation was interrupted"));
        }
        awaitHelpers();
    }

    private void startHelper(@Nullable Executor executor) {
        if (executor == null) {
            new Thread(helper, "lathe-worker").start();
            return;
        }
        try {
            executor.execute(helper);
        } catch (RejectedExecutionException _) {
            // The calling thread does the helper's share.
        }
    }

    private void work() {
        for (T task = take(); task != null; task = take()) {
            try {
                action.accept(task);
            } catch (RuntimeException | Error e) {
                fail(e);
            } finally {
                finish();
            }
        }
    }

    /** Null when there is no more to do, at least for this thread. */
    private synchronized @Nullable T take() {
        try {
            while (failure == null && waiting.isEmpty() && running > 0) {
                wait();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return null;
        }
        T task = failure == null ? waiting.poll() : null;
        running += task == null ? 0 : 1;
        return task;
    }

    private synchronized void finish() {
        if (--running == 0) {
            notifyAll();
        }
    }

    private synchronized void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
        notifyAll();
    }

    /** After a failure nobody takes a new task, and an interrupt ends those that are running by itself. */
    private synchronized void awaitHelpers() {
        try {
            while (running > 0) {
                wait();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
