package dev.lathe.ir.bitcode;

import dev.lathe.ir.Metadata;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Metadata in the order of its numbers: the module's, and then that of one function. */
final class MetadataTable {
    /** A tuple may name later entries, so it looks its operands up when it is asked for them. */
    private final class LazyTuple implements Metadata.Node {
        private final boolean distinct;
        /** Each one more than the number of the operand; 0 for null. */
        private final long[] references;
        /** Threads race for this, and each stores an equal immutable list. */
        private @Nullable List<Metadata> operands;

        LazyTuple(boolean distinct, long[] references) {
            this.distinct = distinct;
            this.references = references;
        }

        @Override
        public List<Metadata> operands() {
            List<Metadata> known = operands;
            if (known == null) {
                Metadata[] found = new Metadata[references.length];
                for (int index = 0; index < found.length; index++) {
                    found[index] = references[index] == 0 ? Metadata.Absent.NULL : get(references[index] - 1);
                }
                known = List.of(found);
                operands = known;
            }
            return known;
        }

        @Override
        public boolean isDistinct() {
            return distinct;
        }
    }

    private final @Nullable MetadataTable outer;
    private final int first;
    private final List<Metadata> entries = new ArrayList<>();
    private long highestReference;
    private boolean hasDebugNodes;

    MetadataTable(@Nullable MetadataTable outer) {
        this.outer = outer;
        this.first = outer == null ? 0 : outer.entries.size();
    }

    void add(Metadata metadata) {
        entries.add(metadata);
    }

    void addDebugNode(BitcodeRecord record) {
        DebugNodeLayout layout = DebugNodeLayout.of(record.code);
        hasDebugNodes |= layout != null;
        entries.add(layout == null ? Metadata.Absent.NULL : new DebugNode(this, layout, record));
    }

    boolean hasDebugNodes() {
        return hasDebugNodes;
    }

    void addTuple(boolean distinct, BitcodeRecord record) {
        long[] references = new long[record.remaining()];
        for (int index = 0; index < references.length; index++) {
            references[index] = record.next() & Long.MAX_VALUE;
            highestReference = Math.max(highestReference, references[index]);
        }
        entries.add(new LazyTuple(distinct, references));
    }

    /** Makes sure that no tuple will fail to find its operands. */
    void checkReferences() {
        if (highestReference > 0) {
            get(highestReference - 1);
        }
    }

    Metadata get(long number) {
        return outer != null && number < first
                ? outer.get(number)
                : BitcodeRecord.pick(entries, number - first, "metadata");
    }
}
