package dev.lathe.support;

import java.util.Arrays;

/**
 * An immutable array of {@code int}s, at first all zero. A changed copy shares all but one path with its original, so
 * comparing or meeting two relatives takes time in proportion to what was changed between them.
 */
public final class IntTrie {
    private static final int BITS = 4;
    private static final int WIDTH = 1 << BITS;
    private static final int[] NO_VALUES = {};
    private static final IntTrie[] NO_CHILDREN = {};

    /** The bits of an index that lower levels decide; 0 in a leaf. */
    private final int shift;

    private final IntTrie[] children;
    private final int[] values;

    private IntTrie(int[] values) {
        this.shift = 0;
        this.children = NO_CHILDREN;
        this.values = values;
    }

    private IntTrie(IntTrie[] children) {
        this.shift = children[0].shift + BITS;
        this.children = children;
        this.values = NO_VALUES;
    }

    /** Only tries that descend from one of these can be compared. */
    public static IntTrie ofZeros(int length) {
        IntTrie trie = new IntTrie(new int[WIDTH]);
        for (long room = WIDTH; room < length; room *= WIDTH) {
            IntTrie[] children = new IntTrie[WIDTH];
            Arrays.fill(children, trie);
            trie = new IntTrie(children);
        }
        return trie;
    }

    public int get(int index) {
        IntTrie node = this;
        while (node.shift > 0) {
            node = node.children[(index >> node.shift) & (WIDTH - 1)];
        }
        return node.values[index & (WIDTH - 1)];
    }

    /** This very trie, if it has the value already. */
    public IntTrie with(int index, int value) {
        return get(index) == value ? this : changed(index, value);
    }

    private IntTrie changed(int index, int value) {
        int digit = (index >> shift) & (WIDTH - 1);
        if (shift == 0) {
            int[] copy = Arrays.copyOf(values, WIDTH);
            copy[digit] = value;
            return new IntTrie(copy);
        }
        IntTrie[] copy = copyOfChildren();
        copy[digit] = children[digit].changed(index, value);
        return new IntTrie(copy);
    }

    private IntTrie[] copyOfChildren() {
        IntTrie[] copy = new IntTrie[WIDTH];
        System.arraycopy(children, 0, copy, 0, WIDTH);
        return copy;
    }

    /** What both agree on, and zero elsewhere. It is this very trie if that loses nothing. */
    public IntTrie meet(IntTrie other) {
        if (this == other) {
            return this;
        }
        return shift == 0 ? meetLeaf(other) : meetChildren(other);
    }

    private IntTrie meetLeaf(IntTrie other) {
        boolean keepsOwn = true;
        boolean keepsOthers = true;
        for (int digit = 0; digit < WIDTH; digit++) {
            if (values[digit] != other.values[digit]) {
                keepsOwn &= values[digit] == 0;
                keepsOthers &= other.values[digit] == 0;
            }
        }
        if (keepsOwn || keepsOthers) {
            return keepsOwn ? this : other;
        }
        int[] common = new int[WIDTH];
        for (int digit = 0; digit < WIDTH; digit++) {
            common[digit] = values[digit] == other.values[digit] ? values[digit] : 0;
        }
        return new IntTrie(common);
    }

    private IntTrie meetChildren(IntTrie other) {
        IntTrie[] common = null;
        for (int digit = 0; digit < WIDTH; digit++) {
            IntTrie child = children[digit].meet(other.children[digit]);
            if (child != children[digit]) {
                common = common != null ? common : copyOfChildren();
                common[digit] = child;
            }
        }
        return common == null ? this : new IntTrie(common);
    }

    /** Adds the indices at which the two differ to a list, in ascending order. */
    public void addDifferences(IntTrie other, IntList indices) {
        if (this != other) {
            addDifferences(other, 0, indices);
        }
    }

    private void addDifferences(IntTrie other, int first, IntList indices) {
        for (int digit = 0; digit < values.length; digit++) {
            if (values[digit] != other.values[digit]) {
                indices.add(first + digit);
            }
        }
        for (int digit = 0; digit < children.length; digit++) {
            if (children[digit] != other.children[digit]) {
                children[digit].addDifferences(other.children[digit], first + (digit << shift), indices);
            }
        }
    }
}
