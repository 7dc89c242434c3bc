package dev.lathe.ir.bitcode;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constants;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the numbers in a module's records stand for. One thread fills the tables, and then all read them. */
final class BitcodeTables {
    private static final int SET_BLOCK_ID = 1;
    /** Each block copies those that it inherits. */
    private static final int MOST_SHARED_ABBREVIATIONS = 1 << 8;

    final byte[] bytes;
    final Constants constants = new Constants();
    final List<IrType> types = new ArrayList<>();
    /** From number 1; number 0 has no attributes. */
    final List<AttributeList> attributeLists = new ArrayList<>(List.of(AttributeList.EMPTY));

    final List<String> bundleTags = new ArrayList<>();
    final List<String> scopeNames = new ArrayList<>();
    final Map<Long, String> metadataKinds = new HashMap<>();
    final ValueTable values = new ValueTable(null);
    final MetadataTable metadata = new MetadataTable(null);
    /** By the number of a function that has debug nodes. They are kept, since their identity counts. */
    final Map<Integer, MetadataTable> functionMetadata = new ConcurrentHashMap<>();

    /** For the number of a function among the values, the numbers of its blocks whose address is taken. */
    final Map<Long, Set<Long>> addressedBlocks = new HashMap<>();

    private final Map<Long, List<Abbreviation>> sharedAbbreviations = new HashMap<>();

    BitcodeTables(byte[] bytes) {
        this.bytes = bytes;
    }

    BitstreamBlock open(BitstreamBlock.Extent extent) {
        return new BitstreamBlock(bytes, extent, sharedAbbreviations.getOrDefault((long) extent.id(), List.of()));
    }

    /** The abbreviations that this block defines belong to the kind of block that it last named. */
    void readBlockInfo(BitstreamBlock.Extent extent) {
        BitstreamBlock block = new BitstreamBlock(bytes, extent, List.of());
        List<Abbreviation> owner = new ArrayList<>();
        boolean more = true;
        while (more) {
            more = block.nextRecord();
            owner.addAll(block.abbreviations);
            Limits.check(owner.size(), MOST_SHARED_ABBREVIATIONS, "the number of abbreviations for one kind of block");
            block.abbreviations.clear();
            if (more && block.record.code == SET_BLOCK_ID) {
                owner = sharedAbbreviations.computeIfAbsent(block.record.next(), _ -> new ArrayList<>());
            }
        }
    }

    IrType nextType(BitcodeRecord record) {
        return record.nextOf(types, "type");
    }

    FunctionType nextFunctionType(BitcodeRecord record) {
        if (nextType(record) instanceof FunctionType type) {
            return type;
        }
        throw BitCursor.malformed("expected the type of a function");
    }

    AttributeList nextAttributes(BitcodeRecord record) {
        return record.nextOf(attributeLists, "list of attributes");
    }

    static UnsupportedInputException unsupported(String feature) {
        return new UnsupportedInputException(null, "Lathe does not support " + feature);
    }
}
