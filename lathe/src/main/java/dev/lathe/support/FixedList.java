package dev.lathe.support;

import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * An unmodifiable list for hot loops. The library's have several classes, and wrappers around wrappers, through which
 * the JVM's quick compiler makes a search for every element. Where this type is declared it reads an array.
 */
public final class FixedList<T> extends AbstractList<T> implements RandomAccess {
    private final Object[] elements;
    private final int start;
    private final int size;

    private FixedList(Object[] elements) {
        this(elements, 0, elements.length);
    }

    private FixedList(Object[] elements, int start, int size) {
        this.elements = elements;
        this.start = start;
        this.size = size;
    }

    /** Takes the array over. */
    public static <T> FixedList<T> of(T[] elements) {
        return new FixedList<>(elements);
    }

    public static <T> FixedList<T> copyOf(List<T> elements) {
        return new FixedList<>(elements.toArray());
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    @SuppressWarnings("unchecked") // Both factories take only elements of this type.
    public T get(int index) {
        return (T) elements[start + Objects.checkIndex(index, size)];
    }

    @Override
    public Iterator<T> iterator() {
        return new Cursor();
    }

    @Override
    public FixedList<T> subList(int from, int to) {
        return new FixedList<>(elements, start + Objects.checkFromToIndex(from, to, size), to - from);
    }

    /** A copy, not a view. */
    @Override
    public FixedList<T> reversed() {
        Object[] reversed = new Object[size];
        for (int index = 0; index < reversed.length; index++) {
            reversed[index] = elements[start + size - 1 - index];
        }
        return new FixedList<>(reversed);
    }

    private final class Cursor implements Iterator<T> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < size;
        }

        @Override
        public T next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return get(next++);
        }
    }
}
