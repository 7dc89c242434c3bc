package dev.lathe.ir.bitcode;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrInstruction.MetadataAttachment;
import dev.lathe.ir.Metadata;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decodes a block of metadata. */
final class MetadataDecoder {
    private static final int VALUE = 2;
    private static final int TUPLE = 3;
    private static final int NAME = 4;
    private static final int DISTINCT_TUPLE = 5;
    private static final int KIND = 6;
    private static final int NAMED_NODE = 10;
    private static final int STRINGS = 35;
    private static final int GLOBAL_ATTACHMENTS = 36;
    private static final int INDEX_OFFSET = 38;
    private static final int INDEX = 39;

    final Map<String, List<Metadata.Node>> named = new LinkedHashMap<>();

    private final BitcodeTables tables;
    private final ValueTable values;
    private final MetadataTable metadata;
    private String pendingName = "";

    MetadataDecoder(BitcodeTables tables, ValueTable values, MetadataTable metadata) {
        this.tables = tables;
        this.values = values;
        this.metadata = metadata;
    }

    void decode(BitstreamBlock.Extent extent) {
        BitstreamBlock block = tables.open(extent);
        BitcodeRecord record = block.record;
        while (block.nextRecord()) {
            switch (record.code) {
                case TUPLE, DISTINCT_TUPLE -> metadata.addTuple(record.code == DISTINCT_TUPLE, record);
                case VALUE -> decodeValue(record);
                case STRINGS -> decodeStrings(record);
                case NAME -> pendingName = record.restAsString();
                case NAMED_NODE -> decodeNamedNode(record);
                case GLOBAL_ATTACHMENTS -> {
                    // A function's block must not change what all threads share.
                    if (values.get(record.next()) instanceof Global global && metadata.equals(tables.metadata)) {
                        global.setMetadata(restAsAttachments(record));
                    }
                }
                case KIND, INDEX_OFFSET, INDEX -> {}
                default -> metadata.addDebugNode(record);
            }
        }
        metadata.checkReferences();
    }

    /** Only debug information wraps a value that is no constant. */
    private void decodeValue(BitcodeRecord record) {
        record.next();
        long number = record.next();
        boolean isConstant = number < values.size() && values.get(number) instanceof Constant;
        metadata.add(
                isConstant ? new Metadata.Wrapped(values.get(number)) : new DebugRecordDecoder.LocalReference(number));
    }

    /** The blob holds the lengths as a stream of bits, and then the characters. */
    private void decodeStrings(BitcodeRecord record) {
        long count = record.next();
        long charactersOffset = record.next();
        if (charactersOffset < 0 || charactersOffset > record.blobLength) {
            throw BitCursor.malformed("the strings of metadata start outside their record");
        }
        int at = record.blobStart + (int) charactersOffset;
        BitCursor lengths = new BitCursor(tables.bytes, record.blobStart, at);
        for (long index = 0; index < count; index++) {
            long length = lengths.variable(6);
            if (length < 0 || length > record.blobStart + record.blobLength - at) {
                throw BitCursor.malformed("a string of metadata ends outside its record");
            }
            metadata.add(new Metadata.Text(new String(tables.bytes, at, (int) length, StandardCharsets.ISO_8859_1)));
            at += (int) length;
        }
    }

    private void decodeNamedNode(BitcodeRecord record) {
        List<Metadata.Node> nodes = new ArrayList<>();
        while (record.hasMore()) {
            if (metadata.get(record.next()) instanceof Metadata.Node node) {
                nodes.add(node);
            }
        }
        named.put(pendingName, nodes);
    }

    /** Takes pairs of a kind and a node. */
    List<MetadataAttachment> restAsAttachments(BitcodeRecord record) {
        List<MetadataAttachment> attachments = new ArrayList<>(record.remaining() / 2);
        while (record.hasMore()) {
            String kind = tables.metadataKinds.get(record.next());
            if (kind == null) {
                throw BitCursor.malformed("an attachment has an unknown kind");
            } else if (metadata.get(record.next()) instanceof Metadata.Node node) {
                attachments.add(new MetadataAttachment(kind, node));
            }
        }
        return attachments;
    }
}
