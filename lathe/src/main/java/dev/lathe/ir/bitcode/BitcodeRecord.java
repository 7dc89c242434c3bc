package dev.lathe.ir.bitcode;

import dev.lathe.ir.Limits;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** A code and its fields, which are taken one after the other. A block overwrites one record again and again. */
final class BitcodeRecord {
    int code;
    int blobStart;
    int blobLength;

    private long[] fields;
    private int size;
    private int taken;

    BitcodeRecord() {
        fields = new long[16];
    }

    /** A copy to keep. */
    BitcodeRecord(BitcodeRecord other) {
        code = other.code;
        size = other.size;
        fields = Arrays.copyOf(other.fields, size);
    }

    void start(long newCode) {
        code = (int) Math.min(newCode, Integer.MAX_VALUE);
        size = 0;
        taken = 0;
        blobLength = 0;
    }

    void add(long field) {
        if (size == fields.length) {
            fields = Arrays.copyOf(fields, size * 2);
        }
        fields[size++] = field;
    }

    void setBlob(int start, int length) {
        blobStart = start;
        blobLength = length;
    }

    int remaining() {
        return size - taken;
    }

    boolean hasMore() {
        return taken < size;
    }

    long next() {
        if (taken == size) {
            throw BitCursor.malformed("a record of code " + code + " is too short");
        }
        return fields[taken++];
    }

    /** For the fields that later versions added. */
    long nextOrZero() {
        return taken < size ? fields[taken++] : 0;
    }

    /** A field whose lowest bit is its sign. */
    long nextSigned() {
        return signed(next());
    }

    static long signed(long field) {
        if ((field & 1) == 0) {
            return field >>> 1;
        }
        return field == 1 ? Long.MIN_VALUE : -(field >>> 1);
    }

    /** An integer of several words, lowest first. It is negative only if the caller takes its top bit for a sign. */
    BigInteger nextWide(long wordCount) {
        Limits.check(wordCount, Limits.INTEGER_BITS / Long.SIZE, "the number of words in an integer");
        ByteBuffer words = ByteBuffer.allocate((int) wordCount * Long.BYTES);
        for (int index = (int) wordCount - 1; index >= 0; index--) {
            words.putLong(index * Long.BYTES, nextSigned());
        }
        return new BigInteger(1, words.array());
    }

    /** An alignment, which is stored as its exponent plus one; 0 if there is none. */
    long nextAlignment() {
        return alignment(nextOrZero());
    }

    static long alignment(long field) {
        Limits.check(field, Long.numberOfTrailingZeros(Limits.ALIGNMENT) + 1L, "the exponent of an alignment");
        return field == 0 ? 0 : 1L << (field - 1);
    }

    /** The element that the next field numbers. */
    <T> T nextOf(List<T> table, String what) {
        return pick(table, next(), what);
    }

    static <T> T pick(List<T> table, long index, String what) {
        if (index < 0 || index >= table.size()) {
            throw BitCursor.malformed("there is no " + what + " " + index);
        }
        return table.get((int) index);
    }

    /** Fields as the bytes of a string. */
    String nextString(long length) {
        if (length < 0 || length > remaining()) {
            throw BitCursor.malformed("a string is longer than its record");
        }
        byte[] bytes = new byte[(int) length];
        for (int index = 0; index < bytes.length; index++) {
            bytes[index] = (byte) fields[taken++];
        }
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    String nextTerminatedString() {
        int length = 0;
        while (length < remaining() && fields[taken + length] != 0) {
            length++;
        }
        String string = nextString(length);
        next();
        return string;
    }

    String restAsString() {
        return nextString(remaining());
    }
}
