package dev.lathe.mir;

import org.jspecify.annotations.Nullable;

/** Tells where the condition flags hold a value that a later instruction of the block reads. */
public final class ConditionFlags {
    /** How far a search looks. Past that the flags count as live, which is always safe. */
    private static final int HORIZON = 48;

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
}
