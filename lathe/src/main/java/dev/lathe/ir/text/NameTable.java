package dev.lathe.ir.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A map from names and numbers that makes no strings. Any number of threads may read one that no longer changes. */
final class NameTable<T> {
    private static final long SPREAD = 0x9E3779B97F4A7C15L;
    /** How far beyond the dense numbers a new one may lie and still join them. */
    private static final int LARGEST_GAP = 1 << 12;

    private static final class Entry<T> {
        final byte[] bytes;
        final int start;
        final int length;
        final long key;
        T value;

        @Nullable
        Entry<T> next;

        Entry(Name name, T value) {
            this.bytes = name.bytes;
            this.start = name.start;
            this.length = name.length;
            this.key = name.key;
            this.value = value;
        }

        /** For a name of the same length. On so few bytes a plain loop beats the library's. */
        boolean hasBytesOf(Name name) {
            byte[] other = name.bytes;
            int distance = name.start - start;
            for (int index = start, end = start + length; index < end; index++) {
                if (bytes[index] != other[index + distance]) {
                    return false;
                }
            }
            return true;
        }
    }

    private @Nullable Object[] numbered;
    private @Nullable Entry<T>[] buckets;
    private int entryCount;
    /** Whether any number lay too far out for the array, and went into the buckets. */
    private boolean hasSparseNumbers;

    /** The capacity is a power of two. */
    NameTable(int capacity) {
        this(capacity, capacity);
    }

    NameTable(int nameCapacity, int numberCapacity) {
        buckets = newBuckets(nameCapacity);
        numbered = new Object[numberCapacity];
    }

    @SuppressWarnings("unchecked") // Java has no generic arrays.
    private static <T> @Nullable Entry<T>[] newBuckets(int count) {
        return (Entry<T>[]) new Entry<?>[count];
    }

    @SuppressWarnings("unchecked") // Only put stores into the array.
    @Nullable
    T get(Name name) {
        if (name.isNumber() && name.key < numbered.length) {
            Object value = numbered[(int) name.key];
            if (value != null || !hasSparseNumbers) {
                return (T) value;
            }
        }
        return getSpelled(name);
    }

    /** As {@link #get}, for a name that is known to be no number. */
    @Nullable
    T getSpelled(Name name) {
        Entry<T> entry = find(name);
        return entry == null ? null : entry.value;
    }

    void put(Name name, T value) {
        if (name.isNumber() && name.key < 2L * numbered.length + LARGEST_GAP) {
            int number = (int) name.key;
            if (number >= numbered.length) {
                numbered = Arrays.copyOf(numbered, Math.max(number + 1, Math.min(2 * number, number + (1 << 20))));
            }
            numbered[number] = value;
            return;
        }
        Entry<T> entry = find(name);
        if (entry != null) {
            entry.value = value;
            return;
        }
        hasSparseNumbers |= name.isNumber();
        if (++entryCount * 2 > buckets.length) {
            grow();
        }
        link(new Entry<>(name, value));
    }

    private @Nullable Entry<T> find(Name name) {
        long key = name.key;
        for (Entry<T> entry = buckets[bucketOf(key)]; entry != null; entry = entry.next) {
            if (entry.key == key
                    && entry.length == name.length
                    && (name.length <= Name.LONGEST_EXACT || entry.hasBytesOf(name))) {
                return entry;
            }
        }
        return null;
    }

    private int bucketOf(long key) {
        return (int) ((key * SPREAD) >>> Integer.SIZE) & (buckets.length - 1);
    }

    private void link(Entry<T> entry) {
        int bucket = bucketOf(entry.key);
        entry.next = buckets[bucket];
        buckets[bucket] = entry;
    }

    private void grow() {
        @Nullable Entry<T>[] old = buckets;
        buckets = newBuckets(old.length * 4);
        for (Entry<T> first : old) {
            Entry<T> entry = first;
            while (entry != null) {
                Entry<T> next = entry.next;
                link(entry);
                entry = next;
            }
        }
    }
}
