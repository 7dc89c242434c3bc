package dev.lathe.ir.bitcode;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.support.Bits;

/** A position in a stream of bits, which are numbered from the lowest of each byte. */
final class BitCursor {
    private static final int WORD_BITS = 32;

    final byte[] bytes;
    /** The offset of the first byte after the stream. */
    private final int end;

    private int nextByte;
    private long buffer;
    private int buffered;

    BitCursor(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.nextByte = start;
        this.end = end;
    }

    static InvalidInputException malformed(String what) {
        return new InvalidInputException(null, "malformed bitcode: " + what);
    }

    long remainingBits() {
        return (long) (end - nextByte) * Byte.SIZE + buffered;
    }

    /** Takes up to 32 bits. */
    long fixed(int width) {
        if (buffered < width) {
            refill();
        }
        long value = buffer & ((1L << width) - 1);
        buffer >>>= width;
        buffered -= width;
        return value;
    }

    private void refill() {
        int at = nextByte;
        if (end - at < Integer.BYTES) {
            throw malformed("a block ends too early");
        }
        int word =
                (bytes[at] & 0xff) | (bytes[at + 1] & 0xff) << 8 | (bytes[at + 2] & 0xff) << 16 | bytes[at + 3] << 24;
        buffer |= Integer.toUnsignedLong(word) << buffered;
        buffered += WORD_BITS;
        nextByte = at + Integer.BYTES;
    }

    /** Takes a number in chunks of the given width, whose top bit says that another chunk follows. */
    long variable(int width) {
        long more = 1L << (width - 1);
        long chunk = fixed(width);
        long value = chunk & (more - 1);
        for (int shift = width - 1; chunk >= more; shift += width - 1) {
            if (shift >= Long.SIZE) {
                throw malformed("a number is too long");
            }
            chunk = fixed(width);
            value |= (chunk & (more - 1)) << shift;
        }
        return value;
    }

    /** Moves to the next multiple of 32 bits. Less than a word is ever left in the buffer. */
    void align() {
        buffer = 0;
        buffered = 0;
    }

    /** From an aligned position, passes whole words that hold this many bytes, and gives the offset of the first. */
    int skipBytes(long count) {
        if (count < 0 || count > end - nextByte) {
            throw malformed("a length reaches beyond its block");
        }
        int start = nextByte;
        nextByte = (int) Math.min(start + Bits.alignUp(count, Integer.BYTES), end);
        return start;
    }
}
