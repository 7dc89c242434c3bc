package dev.lathe.ir.bitcode;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Limits;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Value;
import dev.lathe.ir.verify.ConstantExpressions;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decodes a block of constants. One may use a later one, so those that use any are decoded after the others. */
final class ConstantDecoder {
    private static final int SET_TYPE = 1;
    private static final int NULL = 2;
    private static final int UNDEF = 3;
    private static final int INTEGER = 4;
    private static final int WIDE_INTEGER = 5;
    private static final int FLOAT = 6;
    private static final int AGGREGATE = 7;
    private static final int STRING = 8;
    private static final int TERMINATED_STRING = 9;
    private static final int BINARY = 10;
    private static final int CAST = 11;
    private static final int OLD_ADDRESS = 12;
    private static final int SELECT = 13;
    private static final int EXTRACT_ELEMENT = 14;
    private static final int INSERT_ELEMENT = 15;
    private static final int SHUFFLE = 16;
    private static final int COMPARE = 17;
    private static final int RESIZING_SHUFFLE = 19;
    private static final int OLD_ADDRESS_IN_BOUNDS = 20;
    private static final int BLOCK_ADDRESS = 21;
    private static final int DATA = 22;
    private static final int OLD_ADDRESS_IN_RANGE = 24;
    private static final int UNARY = 25;
    private static final int POISON = 26;
    private static final int LOCAL_EQUIVALENT = 27;
    private static final int NO_CFI = 29;
    private static final int INLINE_ASSEMBLY = 30;
    private static final int ADDRESS_IN_RANGE = 31;
    private static final int ADDRESS = 32;

    private static final class Entry {
        final IrType type;
        /** Until decoding starts. */
        @Nullable
        BitcodeRecord record;

        @Nullable
        Value value;

        ValueTable.Bulk bulk = ValueTable.Bulk.LEAF;

        Entry(IrType type) {
            this.type = type;
        }
    }

    private final BitcodeTables tables;
    private final ValueTable values;
    private final List<Entry> entries = new ArrayList<>();
    /** The entries that are being decoded, each a part of the one before. */
    private final List<Entry> open = new ArrayList<>();

    private ConstantDecoder(BitcodeTables tables, ValueTable values) {
        this.tables = tables;
        this.values = values;
    }

    static void decode(BitcodeTables tables, BitstreamBlock.Extent extent, ValueTable values) {
        new ConstantDecoder(tables, values).decodeBlock(tables.open(extent));
    }

    /** Notes the block addresses in a block of constants, and decodes nothing. */
    static void findBlockAddresses(BitcodeTables tables, BitstreamBlock.Extent extent) {
        BitstreamBlock block = tables.open(extent);
        while (block.nextRecord()) {
            if (block.record.code == BLOCK_ADDRESS) {
                block.record.next();
                tables.addressedBlocks
                        .computeIfAbsent(block.record.next(), _ -> new TreeSet<>())
                        .add(block.record.next());
            }
        }
    }

    private void decodeBlock(BitstreamBlock block) {
        IrType type = IntegerType.I32;
        while (block.nextRecord()) {
            if (block.record.code == SET_TYPE) {
                type = tables.nextType(block.record);
                continue;
            }
            Entry entry = new Entry(type);
            entry.value = decodeLeaf(block.record, type);
            entry.record = entry.value == null ? new BitcodeRecord(block.record) : null;
            entries.add(entry);
        }
        for (Entry entry : entries) {
            resolve(entry);
        }
        for (Entry entry : entries) {
            values.add(resolve(entry), entry.bulk);
        }
    }

    private @Nullable Value decodeLeaf(BitcodeRecord record, IrType type) {
        return switch (record.code) {
            case NULL -> Constants.zero(type);
            case UNDEF, POISON -> Constants.undefined(type, record.code == POISON);
            case INTEGER, WIDE_INTEGER, FLOAT -> {
                Constant number = decodeNumber(record, type.scalar());
                yield type instanceof VectorType ? Constants.splat(type, number) : number;
            }
            case STRING -> Constants.bytes(type, record.restAsString());
            case TERMINATED_STRING -> Constants.bytes(type, record.restAsString() + '\0');
            case DATA -> decodeData(record, type);
            case INLINE_ASSEMBLY -> decodeAssembly(record);
            default -> null;
        };
    }

    private Constant decodeNumber(BitcodeRecord record, IrType type) {
        if (record.code != FLOAT && type instanceof IntegerType integer) {
            return record.code == INTEGER
                    ? tables.constants.integer(integer, record.nextSigned())
                    : Constants.scalar(type, record.nextWide(record.remaining()));
        } else if (record.code == FLOAT && type instanceof FloatType format) {
            return format.bits() <= Long.SIZE
                    ? Constants.floatBits(format, record.next())
                    : decodeWideFloat(record, format);
        }
        throw BitCursor.malformed("a number has type '" + type + "'");
    }

    /** An {@code fp128} starts with its low word; an {@code x86_fp80} with its upper 64 bits. */
    private static Constant decodeWideFloat(BitcodeRecord record, FloatType format) {
        BigInteger first = new BigInteger(Long.toUnsignedString(record.next()));
        BigInteger second = new BigInteger(Long.toUnsignedString(record.next()));
        return Constants.scalar(
                format,
                format == FloatType.FP128
                        ? second.shiftLeft(Long.SIZE).or(first)
                        : first.shiftLeft(Short.SIZE).or(second));
    }

    private Constant decodeData(BitcodeRecord record, IrType type) {
        IrType element = IrTypes.member(type, 0);
        List<Constant> elements = new ArrayList<>(record.remaining());
        while (record.hasMore()) {
            if (element instanceof IntegerType integer) {
                elements.add(tables.constants.integer(integer, record.next()));
            } else if (element instanceof FloatType format && format.bits() <= Long.SIZE) {
                elements.add(Constants.floatBits(format, record.next()));
            } else {
                throw BitCursor.malformed("packed data has elements of type '" + element + "'");
            }
        }
        return Constants.aggregate(type, elements);
    }

    private static Value decodeAssembly(BitcodeRecord record) {
        record.next();
        long flags = record.next();
        String text = record.nextString(record.next());
        String constraints = record.nextString(record.next());
        return new InlineAssembly(
                text, constraints, (flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0, (flags & 8) != 0);
    }

    private Value resolve(Entry entry) {
        if (entry.value != null) {
            return entry.value;
        }
        BitcodeRecord record = entry.record;
        if (record == null) {
            throw BitCursor.malformed("a constant is a part of itself");
        }
        entry.record = null;
        open.add(entry);
        Limits.check(open.size(), Limits.NESTING, "the nesting of a constant");
        Constant constant = decodeCompound(record, entry.type);
        open.removeLast();
        if (!constant.type().equals(entry.type)) {
            throw BitCursor.malformed("a constant has type '" + constant.type() + "', not '" + entry.type + "'");
        }
        entry.value = constant;
        return constant;
    }

    /** Takes the number of a constant that is a part of the one being decoded. */
    private Constant nextPart(BitcodeRecord record) {
        long number = record.next();
        Entry inBlock = number < values.size() ? null : BitcodeRecord.pick(entries, number - values.size(), "constant");
        Constant part = ValueTable.asConstant(inBlock == null ? values.get(number) : resolve(inBlock));
        ValueTable.Bulk added = inBlock == null ? values.bulk((int) number) : inBlock.bulk;
        Entry whole = open.getLast();
        whole.bulk = new ValueTable.Bulk(
                Math.max(whole.bulk.depth(), added.depth() + 1), whole.bulk.nodes() + added.nodes());
        Limits.check(whole.bulk.depth(), Limits.NESTING, "the nesting of a constant");
        Limits.check(whole.bulk.nodes(), Limits.CONSTANT_PARTS, "the number of parts in a constant");
        return part;
    }

    private Constant nextTypedPart(BitcodeRecord record) {
        record.next();
        return nextPart(record);
    }

    private Constant decodeCompound(BitcodeRecord record, IrType type) {
        return switch (record.code) {
            case AGGREGATE -> {
                List<Constant> elements = new ArrayList<>(record.remaining());
                while (record.hasMore()) {
                    elements.add(nextPart(record));
                }
                yield Constants.aggregate(type, elements);
            }
            case ADDRESS, ADDRESS_IN_RANGE, OLD_ADDRESS, OLD_ADDRESS_IN_BOUNDS, OLD_ADDRESS_IN_RANGE ->
                decodeAddress(record);
            case BLOCK_ADDRESS -> {
                if (!(nextTypedPart(record) instanceof IrFunction function) || function.isDeclaration()) {
                    throw BitCursor.malformed("a block address names no function that is defined");
                }
                yield new Constant.BlockAddress(function, Long.toString(record.next()));
            }
            case LOCAL_EQUIVALENT, NO_CFI -> nextTypedPart(record);
            default -> decodeOperation(record, type);
        };
    }

    private Constant decodeAddress(BitcodeRecord record) {
        Detail indexing = new Detail.Indexing(tables.nextType(record));
        long flags = switch (record.code) {
            case OLD_ADDRESS -> 0;
            case OLD_ADDRESS_IN_BOUNDS -> 1;
            case OLD_ADDRESS_IN_RANGE -> record.next() & 1;
            default -> record.next();
        };
        if (record.code == ADDRESS_IN_RANGE) {
            AttributeDecoder.decodeRange(IrTypes.integer(record.next()), record);
        }
        Value[] operands = new Value[record.remaining() / 2];
        for (int index = 0; index < operands.length; index++) {
            operands[index] = nextTypedPart(record);
        }
        IrOpcode opcode = IrOpcode.GETELEMENTPTR;
        return ConstantExpressions.make(opcode, operands, OperatorCodes.flags(opcode, flags), indexing, null);
    }

    private Constant decodeOperation(BitcodeRecord record, IrType type) {
        return switch (record.code) {
            case BINARY -> {
                IrOpcode opcode = OperatorCodes.binary(record.next(), type);
                Value[] operands = {nextPart(record), nextPart(record)};
                yield ConstantExpressions.make(
                        opcode, operands, OperatorCodes.flags(opcode, record.nextOrZero()), null, null);
            }
            case CAST ->
                ConstantExpressions.make(
                        OperatorCodes.cast(record.next()), new Value[] {nextTypedPart(record)}, 0, null, type);
            case COMPARE -> {
                Value[] operands = {nextTypedPart(record), nextPart(record)};
                Predicate predicate = OperatorCodes.predicate(record.next());
                yield ConstantExpressions.make(
                        predicate.isFloat() ? IrOpcode.FCMP : IrOpcode.ICMP, operands, 0, predicate, null);
            }
            case UNARY -> plain(IrOpcode.FNEG, nextTypedPart(record));
            case SELECT -> plain(IrOpcode.SELECT, nextPart(record), nextPart(record), nextPart(record));
            case EXTRACT_ELEMENT -> plain(IrOpcode.EXTRACTELEMENT, nextTypedPart(record), nextTypedPart(record));
            case INSERT_ELEMENT ->
                plain(IrOpcode.INSERTELEMENT, nextPart(record), nextPart(record), nextTypedPart(record));
            case SHUFFLE -> plain(IrOpcode.SHUFFLEVECTOR, nextPart(record), nextPart(record), nextPart(record));
            case RESIZING_SHUFFLE ->
                plain(IrOpcode.SHUFFLEVECTOR, nextTypedPart(record), nextPart(record), nextPart(record));
            default -> throw BitcodeTables.unsupported("the constant of code " + record.code);
        };
    }

    private static Constant plain(IrOpcode opcode, Value... operands) {
        return ConstantExpressions.make(opcode, operands, 0, null, null);
    }
}
