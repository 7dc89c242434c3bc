package dev.lathe.support;

import java.util.Arrays;
import java.util.Objects;

/** A growable list of {@code int}s, also used as a stack. */
public final class IntList {
    private int[] elements;
    private int size;

    public IntList() {
        this(8);
    }

    public IntList(int capacity) {
        elements = new int[capacity];
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int get(int index) {
        return elements[Objects.checkIndex(index, size)];
    }

    public void set(int index, int value) {
        elements[Objects.checkIndex(index, size)] = value;
    }

    public void add(int value) {
        if (size == elements.length) {
            elements = Arrays.copyOf(elements, size * 2 + 2);
        }
        elements[size++] = value;
    }

    public int last() {
        return elements[size - 1];
    }

    public int removeLast() {
        return elements[--size];
    }

    public int indexOf(int value) {
        for (int index = 0; index < size; index++) {
            if (elements[index] == value) {
                return index;
            }
        }
        return -1;
    }

    public boolean contains(int value) {
        return indexOf(value) >= 0;
    }

    /** Keeps the first {@code newSize} elements. */
    public void truncate(int newSize) {
        size = Objects.checkIndex(newSize, size + 1);
    }

    public void clear() {
        size = 0;
    }

    public void sort() {
        Sorting.sort(elements, size);
    }

    public int[] toArray() {
        return Arrays.copyOf(elements, size);
    }

    @Override
    public String toString() {
        return Arrays.toString(toArray());
    }
}
