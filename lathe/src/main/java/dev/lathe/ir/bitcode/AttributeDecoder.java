package dev.lathe.ir.bitcode;

import dev.lathe.ir.AttributeNames;
import dev.lathe.ir.AttributeUpgrade;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Attributes.Attribute;
import dev.lathe.ir.Constants;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.support.Bits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Decodes the groups of attributes and the lists made of them. Arguments are spelled as the text spells them. */
final class AttributeDecoder {
    private static final int BARE = 0;
    private static final int WITH_NUMBER = 1;
    private static final int STRING = 3;
    private static final int STRING_WITH_VALUE = 4;
    private static final int WITH_TYPE = 6;
    private static final int WITH_RANGE = 7;
    private static final int WITH_RANGES = 8;

    private static final long OF_FUNCTION = 0xffff_ffffL;
    private static final long OF_RESULT = 0;

    /** The place is {@link #OF_FUNCTION}, {@link #OF_RESULT}, or one more than the position of a parameter. */
    private record Group(long place, Attributes attributes) {}

    private final BitcodeTables tables;
    private final Map<Long, Group> groups = new HashMap<>();

    AttributeDecoder(BitcodeTables tables) {
        this.tables = tables;
    }

    void decodeGroups(BitstreamBlock.Extent extent) {
        BitstreamBlock block = tables.open(extent);
        BitcodeRecord record = block.record;
        while (block.nextRecord()) {
            long id = record.next();
            long place = record.next();
            List<Attribute> list = new ArrayList<>();
            while (record.hasMore()) {
                list.add(decodeAttribute(record));
            }
            Attributes upgraded =
                    place == OF_FUNCTION ? AttributeUpgrade.ofFunction(list) : AttributeUpgrade.ofValue(list);
            groups.put(id, new Group(place, upgraded));
        }
    }

    void decodeLists(BitstreamBlock.Extent extent) {
        BitstreamBlock block = tables.open(extent);
        while (block.nextRecord()) {
            Attributes ofFunction = Attributes.NONE;
            Attributes ofResult = Attributes.NONE;
            Map<Long, Attributes> ofParameters = new HashMap<>();
            while (block.record.hasMore()) {
                Group group = groups.get(block.record.next());
                if (group == null) {
                    throw BitCursor.malformed("a list of attributes names an unknown group");
                } else if (group.place() == OF_FUNCTION) {
                    ofFunction = group.attributes();
                } else if (group.place() == OF_RESULT) {
                    ofResult = group.attributes();
                } else {
                    ofParameters.put(group.place() - 1, group.attributes());
                }
            }
            tables.attributeLists.add(new AttributeList(ofFunction, ofResult, ofParameters));
        }
    }

    private Attribute decodeAttribute(BitcodeRecord record) {
        long form = record.next();
        if (form == STRING || form == STRING_WITH_VALUE) {
            return new Attribute(
                    record.nextTerminatedString(), form == STRING ? "" : record.nextTerminatedString(), null, true);
        }
        long code = record.next();
        if (code < 1 || code > AttributeNames.all().size()) {
            throw BitcodeTables.unsupported("the attribute of code " + code);
        }
        String name = AttributeNames.all().get((int) code - 1);
        if (AttributeNames.takesType(name) != (form == WITH_TYPE)
                || (AttributeNames.takesNumber(name) && form != WITH_NUMBER)) {
            throw BitCursor.malformed("the attribute '" + name + "' has the wrong kind of argument");
        } else if (form == WITH_TYPE) {
            return new Attribute(name, "", tables.nextType(record), false);
        }
        return new Attribute(name, decodeArgument(name, form, record), null, false);
    }

    private static String decodeArgument(String name, long form, BitcodeRecord record) {
        if (form == BARE) {
            return "";
        } else if (form == WITH_NUMBER) {
            return AttributeArguments.spell(name, record.next());
        } else if (form == WITH_RANGE) {
            IntegerType type = IrTypes.integer(record.next());
            return type + " " + decodeRange(type, record);
        } else if (form != WITH_RANGES) {
            throw BitCursor.malformed("an attribute has an unknown form");
        }
        long count = record.next();
        IntegerType type = IrTypes.integer(record.next());
        StringJoiner ranges = new StringJoiner(", ");
        for (long index = 0; index < count; index++) {
            ranges.add("(" + decodeRange(type, record) + ")");
        }
        return ranges.toString();
    }

    /** Gives the two bounds, with a comma between them. */
    static String decodeRange(IntegerType type, BitcodeRecord record) {
        if (type.bits() <= Long.SIZE) {
            return record.nextSigned() + ", " + record.nextSigned();
        }
        long wordCounts = record.next();
        BigInteger lower = record.nextWide(Bits.zeroExtend(wordCounts, Integer.SIZE));
        BigInteger upper = record.nextWide(wordCounts >>> Integer.SIZE);
        return Constants.scalar(type, lower).signedValue() + ", "
                + Constants.scalar(type, upper).signedValue();
    }
}
