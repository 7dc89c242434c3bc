package dev.lathe.mir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells where the condition flags hold a value that a later instruction of the block reads. */
public final class ConditionFlags {
    /** How far a search looks. Past that the flags count as live, which is always safe. */
    private static final int HORIZON = 48;

    private static final int READER_HORIZON = 64;

    private ConditionFlags() {}

    /** Whether an instruction that writes the flags must not be put before {@code position}; null is the block's end. */
    public static boolean areLiveBefore(@Nullable Instruction position) {
        int distance = 0;
        for (Instruction cursor = position; cursor != null; cursor = cursor.next()) {
            if (cursor.has(Property.READS_FLAGS) || ++distance > HORIZON) {
                return true;
            }
            if (cursor.has(Property.WRITES_FLAGS | Property.CALLS)) {
                return false;
            }
        }
        return false;
    }

    /** Whether the instruction writes flags that may be read. */
    public static boolean areProducedBy(Instruction instruction) {
        return instruction.has(Property.WRITES_FLAGS) && areLiveBefore(instruction.next());
    }

    /** The instructions that read the flags of a producer; null if they may lie too far to be found. */
    public static @Nullable List<Instruction> readersOf(Instruction producer) {
        List<Instruction> readers = new ArrayList<>();
        int distance = 0;
        for (Instruction cursor = producer.next(); cursor != null; cursor = cursor.next()) {
            if (cursor.has(Property.READS_FLAGS)) {
                readers.add(cursor);
            }
            if (cursor.has(Property.WRITES_FLAGS | Property.CALLS)) {
                break;
            } else if (++distance > READER_HORIZON) {
                return null;
            }
        }
        return readers;
    }

    /** Which operand holds the condition that a reader tests, or -1. It is the last of its row, and named {@code cond}. */
    public static int conditionIndex(Instruction reader) {
        List<OperandDescriptor> operands = reader.opcode().operands();
        return !operands.isEmpty() && operands.getLast().name().equals("cond") ? operands.size() - 1 : -1;
    }
}
