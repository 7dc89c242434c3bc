package dev.lathe.regalloc;

import dev.lathe.mir.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The intervals that wait for a register.
 *
 * <p>Those that want a fixed register come before those that do not care, and long ones before short ones, which fill
 * the gaps. Intervals within a block go in the order of the code, which colours them as well as can be. One that has
 * failed waits for all others, so that it is split around what they finally hold.
 */
final class IntervalQueue {
    private static final int FIELD_BITS = 29;
    private static final int FIELD_MASK = (1 << FIELD_BITS) - 1;

    private static final long WAITING = 1;
    private static final long FIXED_WISH = 2;
    private static final long MINIMAL = 3;

    private final Timeline timeline;
    private final List<Interval> entries = new ArrayList<>();
    /** A heap of a tier, a bit for spanning blocks, a rank, and an inverted index into the entries. */
    private long[] heap = new long[64];

    private int size;

    IntervalQueue(Timeline timeline) {
        this.timeline = timeline;
    }

    void add(Interval interval) {
        long key = priority(interval) << FIELD_BITS | (FIELD_MASK - entries.size());
        entries.add(interval);
        if (size == heap.length) {
            heap = Arrays.copyOf(heap, size * 2);
        }
        int place = size++;
        for (; place > 0 && heap[(place - 1) / 2] < key; place = (place - 1) / 2) {
            heap[place] = heap[(place - 1) / 2];
        }
        heap[place] = key;
    }

    private long priority(Interval interval) {
        if (interval.isDeferred) {
            return interval.length;
        }
        long tier = interval.scope == Interval.Scope.MINIMAL ? MINIMAL : wantsFixed(interval) ? FIXED_WISH : WAITING;
        boolean spansBlocks = timeline.blockAt(interval.from()) != timeline.blockAt(interval.to() - 1);
        long rank = spansBlocks ? 1L << FIELD_BITS | interval.length : timeline.limit() - interval.from();
        return tier << (FIELD_BITS + 1) | rank;
    }

    private static boolean wantsFixed(Interval interval) {
        for (Use use : interval.uses) {
            if (use.fixedRegister != Operand.NO_REGISTER) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    Interval poll() {
        if (size == 0) {
            return null;
        }
        long first = heap[0];
        long key = heap[--size];
        int place = 0;
        for (int child = 1; child < size; child = 2 * place + 1) {
            if (child + 1 < size && heap[child + 1] > heap[child]) {
                child++;
            }
            if (heap[child] <= key) {
                break;
            }
            heap[place] = heap[child];
            place = child;
        }
        heap[place] = key;
        return entries.get(FIELD_MASK - (int) (first & FIELD_MASK));
    }
}
