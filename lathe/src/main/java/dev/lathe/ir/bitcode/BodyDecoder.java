package dev.lathe.ir.bitcode;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.Argument;
import dev.lathe.ir.Body;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.bitcode.BitstreamBlock.Extent;
import dev.lathe.ir.verify.BodyVerifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes the block of one function: its constants and metadata, its instructions, and what is attached to them. */
final class BodyDecoder {
    private static final int DECLARE_BLOCKS = 1;
    private static final int OPERAND_BUNDLE = 55;
    private static final int BLOCK_ADDRESS_USERS = 60;

    /**
     * Reads and verifies a body each time it is asked for one.
     *
     * @param number that of the function among the values
     */
    record Deferred(BitcodeTables tables, DataLayout layout, IrFunction function, int number, Extent extent)
            implements Supplier<Body> {
        @Override
        public Body get() {
            try {
                Body body = new BodyDecoder(this).decode();
                BodyVerifier.verify(function, body, layout);
                return body;
            } catch (CompileException failure) {
                throw failure.orAt(function.position());
            }
        }
    }

    private final Deferred place;
    private final BitstreamBlock block;
    private final BodyOperands operands;
    private final MetadataDecoder metadata;
    /** Whether an earlier reading of the body has decoded its metadata. */
    private final boolean hasMetadata;

    private final CallDecoder calls;
    private final InstructionDecoder decoder;
    private final DebugRecordDecoder debug;
    /** All of them, also those that an upgrade drops, since attachments go by this numbering. */
    private final List<IrInstruction> instructions = new ArrayList<>();

    private final List<IrInstruction> pending = new ArrayList<>();
    private int finishedBlocks;

    private BodyDecoder(Deferred place) {
        this.place = place;
        block = place.tables().open(place.extent());
        MetadataTable known = place.tables().functionMetadata.get(place.number());
        hasMetadata = known != null;
        operands = new BodyOperands(
                place.tables(), block.record, known != null ? known : new MetadataTable(place.tables().metadata));
        metadata = new MetadataDecoder(place.tables(), operands.values, operands.metadata);
        calls = new CallDecoder(operands);
        debug = new DebugRecordDecoder(operands);
        decoder = new InstructionDecoder(operands, calls, place.layout());
    }

    /** The block of a function's constants, which comes right after the number of its basic blocks if at all. */
    static @Nullable Extent constantsOf(BitstreamBlock function) {
        if (function.nextEntry()) {
            function.nextEntry();
        }
        Extent second = function.inner;
        return second != null && second.id() == BitstreamBlock.CONSTANTS ? second : null;
    }

    private Body decode() {
        List<Argument> arguments = new ArrayList<>();
        for (IrType type : place.function().signature().type().parameters()) {
            arguments.add(new Argument(type));
            operands.define(arguments.getLast());
        }
        declareBlocks();
        Extent constants = constantsOf(place.tables().open(place.extent()));
        if (constants != null) {
            ConstantDecoder.decode(place.tables(), constants, operands.values);
        }
        while (block.nextEntry()) {
            if (block.inner != null) {
                decodeInnerBlock(block.inner);
            } else {
                decodeRecord(block.record.code);
            }
        }
        if (finishedBlocks != operands.blocks.size()) {
            throw BitCursor.malformed("a basic block has no terminator");
        }
        operands.close();
        debug.finish();
        if (operands.metadata.hasDebugNodes()) {
            place.tables().functionMetadata.put(place.number(), operands.metadata);
        }
        for (long number : place.tables().addressedBlocks.getOrDefault((long) place.number(), Set.of())) {
            BitcodeRecord.pick(operands.blocks, number, "block").markAddressTaken();
        }
        return new Body(arguments, operands.blocks);
    }

    private void declareBlocks() {
        boolean declared = block.nextEntry() && block.inner == null && block.record.code == DECLARE_BLOCKS;
        long count = declared ? block.record.next() : 0;
        long bits = (long) (place.extent().end() - place.extent().start()) * Byte.SIZE;
        if (count < 1 || count > bits / place.extent().codeWidth()) {
            throw BitCursor.malformed("a function does not start with the number of its blocks");
        }
        for (int number = 0; number < count; number++) {
            operands.blocks.add(new IrBlock(number));
        }
    }

    private void decodeInnerBlock(Extent inner) {
        if (inner.id() == BitstreamBlock.METADATA && !hasMetadata) {
            metadata.decode(inner);
        } else if (inner.id() == BitstreamBlock.METADATA_ATTACHMENTS) {
            BitstreamBlock attachments = place.tables().open(inner);
            BitcodeRecord record = attachments.record;
            while (attachments.nextRecord()) {
                // A record without the number of an instruction is about the function itself.
                if (record.remaining() % 2 == 1) {
                    IrInstruction instruction = record.nextOf(instructions, "instruction");
                    List<IrInstruction.MetadataAttachment> all = metadata.restAsAttachments(record);
                    all.addAll(0, instruction.metadata());
                    instruction.setMetadata(all);
                } else {
                    place.function().setMetadata(metadata.restAsAttachments(record));
                }
            }
        }
    }

    private void decodeRecord(int code) {
        if (code == OPERAND_BUNDLE) {
            calls.decodeBundle();
        } else if (DebugRecordDecoder.takes(code)) {
            debug.decode(instructions);
        } else if (code != BLOCK_ADDRESS_USERS) {
            append(decoder.decode());
        }
    }

    private void append(IrInstruction instruction) {
        IrBlock current = BitcodeRecord.pick(operands.blocks, finishedBlocks, "block");
        if (calls.hasPendingBundles()) {
            throw BitCursor.malformed("an operand bundle belongs to no call");
        }
        instruction.setSourceOffset(place.number());
        operands.forward.finish(instruction);
        if (instruction.type() != MarkerType.VOID) {
            operands.define(instruction);
        }
        instructions.add(instruction);
        debug.records.append(instruction, pending);
        if (instruction.opcode().isTerminator()) {
            current.setInstructions(pending);
            pending.clear();
            finishedBlocks++;
        }
    }
}
