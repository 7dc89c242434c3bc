package dev.lathe.ir.bitcode;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the records of one block, and finds the blocks inside it without looking into them. */
final class BitstreamBlock {
    static final int BLOCK_INFO = 0;
    static final int MODULE = 8;
    static final int ATTRIBUTE_LISTS = 9;
    static final int ATTRIBUTE_GROUPS = 10;
    static final int CONSTANTS = 11;
    static final int FUNCTION = 12;
    static final int METADATA = 15;
    static final int METADATA_ATTACHMENTS = 16;
    static final int TYPES = 17;
    static final int BUNDLE_TAGS = 21;
    static final int METADATA_KINDS = 22;
    static final int STRING_TABLE = 23;
    static final int SCOPE_NAMES = 26;

    private static final int END_BLOCK = 0;
    private static final int ENTER_BLOCK = 1;
    private static final int DEFINE_ABBREVIATION = 2;
    private static final int UNABBREVIATED = 3;
    private static final int FIRST_ABBREVIATION = 4;

    /** Where a block lies, in bytes, and how many bits introduce each of its entries. */
    record Extent(int id, int codeWidth, int start, int end) {
        /** Takes what follows the bits that introduce a block, and passes the block. */
        static Extent skip(BitCursor cursor) {
            long id = cursor.variable(8);
            long codeWidth = cursor.variable(4);
            if (id != (int) id || codeWidth < 2 || codeWidth > Integer.SIZE) {
                throw BitCursor.malformed("a block has an invalid header");
            }
            cursor.align();
            long length = cursor.fixed(Integer.SIZE) * Integer.BYTES;
            int start = cursor.skipBytes(length);
            return new Extent((int) id, (int) codeWidth, start, start + (int) length);
        }
    }

    final BitcodeRecord record = new BitcodeRecord();
    /** The abbreviations in force. */
    final List<Abbreviation> abbreviations;
    /** The entry that was last read, if it is a block and not a record. */
    @Nullable
    Extent inner;

    private final BitCursor cursor;
    private final int codeWidth;

    BitstreamBlock(byte[] bytes, Extent extent, List<Abbreviation> inherited) {
        cursor = new BitCursor(bytes, extent.start(), extent.end());
        codeWidth = extent.codeWidth();
        abbreviations = new ArrayList<>(inherited);
    }

    /** Moves to the next record or inner block; false at the end. */
    boolean nextEntry() {
        inner = null;
        long entry = cursor.fixed(codeWidth);
        while (entry == DEFINE_ABBREVIATION) {
            abbreviations.add(new Abbreviation(cursor));
            entry = cursor.fixed(codeWidth);
        }
        if (entry >= FIRST_ABBREVIATION) {
            BitcodeRecord.pick(abbreviations, entry - FIRST_ABBREVIATION, "abbreviation")
                    .read(cursor, record);
        } else if (entry == UNABBREVIATED) {
            record.start(cursor.variable(6));
            for (long left = cursor.variable(6); left != 0; left--) {
                record.add(cursor.variable(6));
            }
        } else if (entry == ENTER_BLOCK) {
            inner = Extent.skip(cursor);
        }
        return entry != END_BLOCK;
    }

    /** Moves to the next record, passing inner blocks; false at the end. */
    boolean nextRecord() {
        while (nextEntry()) {
            if (inner == null) {
                return true;
            }
        }
        return false;
    }
}
