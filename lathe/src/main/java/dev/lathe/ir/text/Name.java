package dev.lathe.ir.text;

import java.nio.charset.StandardCharsets;

/** A name or a number, seen in place in the input. The lexer has one, which it overwrites token by token. */
final class Name {
    /** Up to this length, the key of a name is the name itself. */
    static final int LONGEST_EXACT = 7;

    static final int NUMBER_LENGTH = -1;

    private static final byte[] NO_BYTES = {};

    byte[] bytes = NO_BYTES;
    int start;
    int length;
    /** The number, or a hash of the bytes. */
    long key;

    /** The key of a name with one more byte. It counts in base 257, which is above any byte. */
    static long extend(long key, int character) {
        return (key << Byte.SIZE) + key + character;
    }

    boolean isNumber() {
        return length == NUMBER_LENGTH;
    }

    void setNumber(int number) {
        length = NUMBER_LENGTH;
        key = number;
    }

    void setBytes(byte[] whole) {
        set(whole, 0, whole.length);
    }

    void set(byte[] source, int from, int to) {
        long hash = 0;
        for (int index = from; index < to; index++) {
            hash = extend(hash, source[index] & 0xff);
        }
        set(source, from, to, hash);
    }

    void set(byte[] source, int from, int to, long hash) {
        bytes = source;
        start = from;
        length = to - from;
        key = hash;
    }

    void copy(Name other) {
        set(other.bytes, other.start, other.start + other.length, other.key);
    }

    @Override
    public String toString() {
        return isNumber() ? Long.toString(key) : new String(bytes, start, length, StandardCharsets.ISO_8859_1);
    }
}
