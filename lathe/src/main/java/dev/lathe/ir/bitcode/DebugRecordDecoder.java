package dev.lathe.ir.bitcode;

import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.RecordCollector;
import dev.lathe.ir.debug.SourceLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the locations and debug records of one body. Each follows the instruction that it belongs to. */
final class DebugRecordDecoder {
    private static final int SAME_LOCATION = 33;
    private static final int LOCATION = 35;
    private static final int VALUE = 61;
    private static final int DECLARE = 62;
    private static final int ASSIGN = 63;
    /** Names its value as an instruction would, and not through metadata. */
    private static final int PLAIN_VALUE = 64;

    private static final int LAST_RECORD = 66;

    /** In metadata, a value of the body. It outlives the body, which may be read again. */
    record LocalReference(long number) implements Metadata.Node {
        @Override
        public List<Metadata> operands() {
            return List.of();
        }
    }

    final RecordCollector records = new RecordCollector();
    private final BodyOperands operands;
    private final BitcodeRecord record;
    private List<IrInstruction.MetadataAttachment> lastLocation = List.of();

    DebugRecordDecoder(BodyOperands operands) {
        this.operands = operands;
        this.record = operands.record;
    }

    static boolean takes(int code) {
        return code == LOCATION || code == SAME_LOCATION || (code >= VALUE && code <= LAST_RECORD);
    }

    void decode(List<IrInstruction> instructions) {
        IrInstruction owner = BitcodeRecord.pick(instructions, instructions.size() - 1L, "instruction");
        switch (record.code) {
            case LOCATION -> {
                lastLocation = decodeLocation();
                owner.setMetadata(lastLocation);
            }
            case SAME_LOCATION -> owner.setMetadata(lastLocation);
            case VALUE, PLAIN_VALUE -> records.addBefore(owner, "value", decodeArguments());
            case DECLARE -> records.addBefore(owner, "declare", decodeArguments());
            case ASSIGN -> records.addBefore(owner, "assign", decodeArguments());
            default -> {}
        }
    }

    private List<IrInstruction.MetadataAttachment> decodeLocation() {
        int line = (int) record.next() & Integer.MAX_VALUE;
        int column = (int) record.next() & Integer.MAX_VALUE;
        Metadata.Node scope = nextOptionalNode();
        Metadata.Node inlinedAt = nextOptionalNode();
        return scope == null
                ? List.of()
                : List.of(new IrInstruction.MetadataAttachment(
                        "dbg", new SourceLocation(line, column, scope, inlinedAt)));
    }

    private Metadata.@Nullable Node nextOptionalNode() {
        long reference = record.next();
        return reference != 0 && operands.metadata.get(reference - 1) instanceof Metadata.Node node ? node : null;
    }

    /** In the order of the text. */
    private List<Metadata> decodeArguments() {
        Metadata location = nextMetadata();
        Metadata variable = nextMetadata();
        Metadata expression = nextMetadata();
        if (record.code == ASSIGN) {
            Metadata value = nextMetadata();
            Metadata id = nextMetadata();
            Metadata addressExpression = nextMetadata();
            return List.of(value, variable, expression, id, nextMetadata(), addressExpression, location);
        }

        Metadata value = record.code == PLAIN_VALUE
                ? new LocalReference(operands.values.size() - (long) (int) record.next())
                : nextMetadata();
        return List.of(value, variable, expression, location);
    }

    private Metadata nextMetadata() {
        return operands.metadata.get(record.next());
    }

    /** To be called when all values are defined. */
    void finish() {
        if (!records.isEmpty()) {
            records.finish(value -> value instanceof LocalReference local ? operands.values.get(local.number) : value);
        }
    }
}
