package dev.lathe.ir.bitcode;

/** A layout for records, which the stream defines itself. */
final class Abbreviation {
    private static final int LITERAL = 0;
    private static final int FIXED = 1;
    private static final int VARIABLE = 2;
    private static final int ARRAY = 3;
    private static final int CHAR6 = 4;
    private static final int BLOB = 5;

    private static final String CHAR6_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    /** A literal takes no bits, so without a limit a small file could hold a vast amount of fields. */
    private static final int MOST_FIELDS = 64;

    private final int[] kinds;
    /** A literal's value, or a width. */
    private final long[] arguments;

    /** Takes the definition from the stream. */
    Abbreviation(BitCursor cursor) {
        long count = cursor.variable(5);
        if (count < 1 || count > MOST_FIELDS) {
            throw BitCursor.malformed("an abbreviation has no fields, or too many");
        }
        kinds = new int[(int) count];
        arguments = new long[kinds.length];
        for (int index = 0; index < kinds.length; index++) {
            defineField(cursor, index);
        }
        for (int index = 0; index < kinds.length; index++) {
            if (!isWellPlaced(index)) {
                throw BitCursor.malformed("an abbreviation has a misplaced array or blob");
            }
        }
    }

    private void defineField(BitCursor cursor, int index) {
        if (cursor.fixed(1) == 1) {
            arguments[index] = cursor.variable(8);
            return;
        }
        int kind = (int) cursor.fixed(3);
        boolean hasWidth = kind == FIXED || kind == VARIABLE;
        long width = hasWidth ? cursor.variable(5) : 0;
        if (kind == LITERAL || kind > BLOB || width < 0 || width > Integer.SIZE || (kind == VARIABLE && width == 1)) {
            throw BitCursor.malformed("an abbreviation has an invalid field");
        }
        kinds[index] = hasWidth && width == 0 ? LITERAL : kind;
        arguments[index] = width;
    }

    private boolean isWellPlaced(int index) {
        return switch (kinds[index]) {
            case ARRAY ->
                index > 0 && index == kinds.length - 2 && kinds[index + 1] != LITERAL && kinds[index + 1] != BLOB;
            case BLOB -> index > 0 && index == kinds.length - 1;
            default -> true;
        };
    }

    void read(BitCursor cursor, BitcodeRecord record) {
        record.start(scalar(cursor, 0));
        for (int index = 1; index < kinds.length; index++) {
            if (kinds[index] == ARRAY) {
                for (long left = cursor.variable(6); left != 0; left--) {
                    record.add(scalar(cursor, index + 1));
                }
                return;
            } else if (kinds[index] == BLOB) {
                long length = cursor.variable(6);
                cursor.align();
                record.setBlob(cursor.skipBytes(length), (int) length);
            } else {
                record.add(scalar(cursor, index));
            }
        }
    }

    private long scalar(BitCursor cursor, int index) {
        return switch (kinds[index]) {
            case FIXED -> cursor.fixed((int) arguments[index]);
            case VARIABLE -> cursor.variable((int) arguments[index]);
            case CHAR6 -> CHAR6_ALPHABET.charAt((int) cursor.fixed(6));
            default -> arguments[index];
        };
    }
}
