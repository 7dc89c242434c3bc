package dev.lathe.support;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** A growable list of bytes. Numbers are written with their lowest byte first. */
public final class ByteList {
    private static final int LEB_BITS = 7;
    private static final int LEB_MASK = 0x7f;
    private static final int LEB_MORE = 0x80;

    private byte[] bytes;
    private int size;

    public ByteList() {
        this(32);
    }

    public ByteList(int capacity) {
        bytes = new byte[capacity];
    }

    /** Overwrites {@code width} bytes of an array with a number. */
    public static void store(byte[] bytes, int index, long value, int width) {
        for (int part = 0; part < width; part++) {
            bytes[index + part] = (byte) (value >> (part * Byte.SIZE));
        }
    }

    /** The fewest bytes that hold a number in LEB128. */
    public static int lebWidth(long value, boolean signed) {
        int bits = signed
                ? Long.SIZE + 1 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)
                : Long.SIZE - Long.numberOfLeadingZeros(value | 1);
        return Math.ceilDiv(bits, LEB_BITS);
    }

    public int size() {
        return size;
    }

    /** Adds the lowest byte of {@code value}. */
    public void add(int value) {
        if (size == bytes.length) {
            grow(1);
        }
        bytes[size++] = (byte) value;
    }

    public void add(long value, int width) {
        int index = extend(width);
        store(bytes, index, value, width);
    }

    public void add(byte[] source) {
        add(source, 0, source.length);
    }

    public void add(byte[] source, int from, int to) {
        int index = extend(to - from);
        System.arraycopy(source, from, bytes, index, to - from);
    }

    public void add(ByteList source, int from, int to) {
        add(source.bytes, from, to);
    }

    /** Adds a string that has one byte in each {@code char}. */
    public void add(String text) {
        add(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    public void addRepeated(int value, int count) {
        int index = extend(count);
        Arrays.fill(bytes, index, size, (byte) value);
    }

    public void addLeb(long value, boolean signed) {
        addLeb(value, signed, lebWidth(value, signed));
    }

    /** Adds a number in LEB128, padded to {@code width} bytes. */
    public void addLeb(long value, boolean signed, int width) {
        long rest = value;
        for (int part = 1; part <= width; part++) {
            add(((int) rest & LEB_MASK) | (part < width ? LEB_MORE : 0));
            rest = signed ? rest >> LEB_BITS : rest >>> LEB_BITS;
        }
    }

    /** The unsigned number in {@code width} bytes. */
    public long get(int index, int width) {
        Objects.checkFromIndexSize(index, width, size);
        long value = 0;
        for (int part = width - 1; part >= 0; part--) {
            value = value << Byte.SIZE | Byte.toUnsignedLong(bytes[index + part]);
        }
        return value;
    }

    public void set(int index, long value, int width) {
        Objects.checkFromIndexSize(index, width, size);
        store(bytes, index, value, width);
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    public void writeTo(OutputStream stream, int from, int to) throws IOException {
        stream.write(bytes, from, to - from);
    }

    /** Makes room for more bytes, and gives the index of the first. */
    private int extend(int count) {
        if (count > bytes.length - size) {
            grow(count);
        }
        size += count;
        return size - count;
    }

    private void grow(int count) {
        bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), size * 2));
    }
}
