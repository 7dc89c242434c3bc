package dev.lathe.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tasks that a pool of threads takes in order, the least first. A task may add further ones. */
final class WorkQueue<T extends Comparable<T>> {
    /** Inlining recurses over the calls that it nests. */
    private static final long STACK_BYTES = 32 << 20;

    private final PriorityQueue<T> waiting = new PriorityQueue<>();
    private final Consumer<T> action;
    private int running;
    private @Nullable Throwable failure;

    WorkQueue(Consumer<T> action) {
        this.action = action;
    }

    synchronized void add(T task) {
        waiting.add(task);
        notifyAll();
    }

    /** Returns when no task is left. What a task throws ends the work, and is thrown here. */
    void drain(int threads) {
        List<Thread> workers = new ArrayList<>();
        for (int index = 0; index < threads; index++) {
            workers.add(new Thread(null, this::work, "lathe-" + index, STACK_BYTES));
            workers.getLast().start();
        }
        try {
            for (Thread worker : workers) {
                worker.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            fail(e);
        }
        rethrow();
    }

    private void work() {
        try {
            for (T task = take(); task != null; task = take()) {
                action.accept(task);
                finish();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            fail(e);
        }
    }

    private synchronized @Nullable T take() throws InterruptedException {
        while (failure == null && waiting.isEmpty() && running > 0) {
            wait();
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

    private synchronized void rethrow() {
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw new IllegalStateException(failure);
        }
    }
}
