package dev.lathe.conformance.gpu.device;

import java.util.Arrays;

/** A range of little-endian memory. An access outside it is a fault. */
public final class MemoryRegion {
    /** What memory holds before it is written, so that a program that expects zeros goes wrong. */
    private static final byte GARBAGE = (byte) 0xcd;

    private final String name;
    private final long base;
    private final byte[] bytes;

    /** A region that keeps its contents in the given array. */
    public MemoryRegion(String name, long base, byte[] bytes) {
        this.name = name;
        this.base = base;
        this.bytes = bytes;
    }

    public static MemoryRegion uninitialized(String name, long base, int size) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, GARBAGE);
        return new MemoryRegion(name, base, bytes);
    }

    /** The first multiple of an alignment from an address on. */
    public static long alignUp(long address, long alignment) {
        return Math.ceilDiv(address, alignment) * alignment;
    }

    public long base() {
        return base;
    }

    public byte[] bytes() {
        return bytes;
    }

    public boolean contains(long address) {
        return address >= base && address < base + bytes.length;
    }

    /** Reads up to eight bytes, as an unsigned number. */
    public long load(long address, int size) {
        int offset = offsetOf(address, size);
        long value = 0;
        for (int i = size - 1; i >= 0; i--) {
            value = (value << 8) | (bytes[offset + i] & 0xff);
        }
        return value;
    }

    public void store(long address, int size, long value) {
        int offset = offsetOf(address, size);
        for (int i = 0; i < size; i++) {
            bytes[offset + i] = (byte) (value >> (8 * i));
        }
    }

    public byte[] loadBytes(long address, int size) {
        int offset = offsetOf(address, size);
        return Arrays.copyOfRange(bytes, offset, offset + size);
    }

    public void storeBytes(long address, byte[] contents) {
        System.arraycopy(contents, 0, bytes, offsetOf(address, contents.length), contents.length);
    }

    private int offsetOf(long address, int size) {
        long offset = address - base;
        if (offset < 0 || offset > bytes.length - size) {
            throw new DeviceFault("%d bytes at %#x are outside %s, which has %d bytes at %#x"
                    .formatted(size, address, name, bytes.length, base));
        }
        return (int) offset;
    }
}
