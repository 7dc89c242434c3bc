package dev.lathe.ir;

import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.debug.DebugRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instruction. What an opcode needs beyond operands, blocks and {@link Flags} is in its {@link Detail}. */
public final class IrInstruction extends LocalValue {
    private static final IrBlock[] NO_BLOCKS = {};

    /** Metadata attached under a name such as {@code prof} or {@code tbaa}. */
    public record MetadataAttachment(String kind, Metadata.Node node) {}

    private final IrOpcode opcode;
    private final Value[] operands;
    private final int flags;
    private final @Nullable Detail detail;
    private IrBlock[] blocks = NO_BLOCKS;
    private List<MetadataAttachment> metadata = List.of();
    private List<DebugRecord> debugRecords = List.of();
    private int sourceOffset;

    public IrInstruction(IrOpcode opcode, IrType type, Value[] operands, int flags, @Nullable Detail detail) {
        super(type);
        this.opcode = opcode;
        this.operands = operands;
        this.flags = flags;
        this.detail = detail;
    }

    /** A terminator that has no detail. */
    public static IrInstruction withoutResult(IrOpcode opcode, Value... operands) {
        return new IrInstruction(opcode, MarkerType.VOID, operands, 0, null);
    }

    public IrOpcode opcode() {
        return opcode;
    }

    public int operandCount() {
        return operands.length;
    }

    public Value operand(int index) {
        return operands[index];
    }

    public List<Value> operands() {
        return List.of(operands);
    }

    public void setOperand(int index, Value value) {
        operands[index] = value;
    }

    public int flags() {
        return flags;
    }

    public @Nullable Detail detail() {
        return detail;
    }

    // The detail of an instruction whose opcode is known to have one of that kind.

    public Detail.Call callDetail() {
        return (Detail.Call) Objects.requireNonNull(detail);
    }

    public Signature signature() {
        return callDetail().signature();
    }

    public Detail.Access access() {
        return (Detail.Access) Objects.requireNonNull(detail);
    }

    public Detail.Allocation allocation() {
        return (Detail.Allocation) Objects.requireNonNull(detail);
    }

    public Predicate predicate() {
        return (Predicate) Objects.requireNonNull(detail);
    }

    public IrType indexedType() {
        return ((Detail.Indexing) Objects.requireNonNull(detail)).sourceType();
    }

    public List<Integer> indices() {
        return ((Detail.Indices) Objects.requireNonNull(detail)).values();
    }

    public boolean isCleanup() {
        return ((Detail.Clauses) Objects.requireNonNull(detail)).cleanup();
    }

    public int blockCount() {
        return blocks.length;
    }

    public IrBlock block(int index) {
        return blocks[index];
    }

    public void setBlocks(IrBlock... blocks) {
        this.blocks = blocks;
    }

    public List<MetadataAttachment> metadata() {
        return metadata;
    }

    public Metadata.@Nullable Node metadata(String kind) {
        for (int index = 0; index < metadata.size(); index++) {
            if (metadata.get(index).kind().equals(kind)) {
                return metadata.get(index).node();
            }
        }
        return null;
    }

    public void setMetadata(List<MetadataAttachment> metadata) {
        this.metadata = metadata;
    }

    /** Those that precede it. */
    public List<DebugRecord> debugRecords() {
        return debugRecords;
    }

    public void addDebugRecord(DebugRecord record) {
        if (debugRecords.isEmpty()) {
            debugRecords = new ArrayList<>(2);
        }
        debugRecords.add(record);
    }

    /** Where the instruction starts in its function's {@link Source}. */
    public int sourceOffset() {
        return sourceOffset;
    }

    public void setSourceOffset(int sourceOffset) {
        this.sourceOffset = sourceOffset;
    }
}
