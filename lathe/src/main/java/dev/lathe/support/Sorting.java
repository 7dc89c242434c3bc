package dev.lathe.support;

/**
 * Sorts numbers in ascending order, by merging runs that were sorted by insertion.
 *
 * <p>The library's sort is faster once it is warm, but so large that few compilations last until then.
 */
public final class Sorting {
    private static final int RUN = 16;

    private Sorting() {}

    public static void sort(long[] values) {
        sort(values, 0, values.length, values.length > RUN ? new long[values.length / 2] : values);
    }

    /** Sorts the first {@code count} values. */
    public static void sort(int[] values, int count) {
        long[] wide = new long[count];
        for (int index = 0; index < count; index++) {
            wide[index] = values[index];
        }
        sort(wide);
        for (int index = 0; index < count; index++) {
            values[index] = (int) wide[index];
        }
    }

    private static void sort(long[] values, int from, int to, long[] spare) {
        if (to - from <= RUN) {
            insert(values, from, to);
            return;
        }
        int middle = from + (to - from) / 2;
        sort(values, from, middle, spare);
        sort(values, middle, to, spare);
        if (values[middle - 1] > values[middle]) {
            merge(values, from, middle, to, spare);
        }
    }

    private static void insert(long[] values, int from, int to) {
        for (int next = from + 1; next < to; next++) {
            long value = values[next];
            int place = next;
            for (; place > from && values[place - 1] > value; place--) {
                values[place] = values[place - 1];
            }
            values[place] = value;
        }
    }

    /** What is left of the right half, once the left one is used up, is already in its place. */
    private static void merge(long[] values, int from, int middle, int to, long[] spare) {
        int leftCount = middle - from;
        System.arraycopy(values, from, spare, 0, leftCount);
        int left = 0;
        int right = middle;
        for (int place = from; left < leftCount; place++) {
            boolean takesRight = right < to && values[right] < spare[left];
            values[place] = takesRight ? values[right++] : spare[left++];
        }
    }
}
