package dev.lathe.select;

import dev.lathe.mir.Block;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.target.PassContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes comparisons whose outcome the flags hold already, or could hold if earlier arithmetic were asked to set them.
 * It is for machines on which arithmetic has two forms, of which only one sets the flags.
 *
 * <p>It needs selected code in SSA. It belongs last before allocation, since it lengthens the groups of a producer and
 * its consumers, which other passes cannot move.
 *
 * <pre>
 * %a = SUB %x, 1
 * CMP %a, 0          =&gt;   %a = SUBS %x, 1
 * BRANCH not_equal        BRANCH not_equal
 * </pre>
 */
public abstract class FlagReuse {
    private static final int WINDOW = 16;

    /** The form of an instruction that also sets the flags, which may be its own; null if it has none. */
    protected abstract @Nullable Opcode settingFlags(Instruction arithmetic);

    /** Whether that form sets all flags as the comparison does, as a subtraction of the same operands would. */
    protected abstract boolean setsFlagsLike(Instruction arithmetic, Instruction comparison);

    /** Whether the comparison is one of the arithmetic's whole result with zero. */
    protected abstract boolean testsResult(Instruction arithmetic, Instruction comparison);

    /** Whether an instruction that reads the flags asks only if a value is zero, or only for its sign. */
    protected abstract boolean asksZeroOrSign(Instruction reader);

    public final void run(PassContext context) {
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                if (isComparison(cursor) && isNeedless(cursor)) {
                    cursor.erase();
                    context.statistics().count("select.flags-reused");
                } else if (next != null && isComparison(cursor) && repeatsTwoSteps(cursor, next)) {
                    Instruction second = next;
                    next = second.next();
                    second.erase();
                    cursor.erase();
                    context.statistics().count("select.flags-reused");
                }
                cursor = next;
            }
        }
    }

    private static boolean isComparison(Instruction instruction) {
        return instruction.has(Property.WRITES_FLAGS)
                && instruction.operation() == Operation.TARGET
                && !instruction.has(Property.READS_FLAGS | Property.READS_MEMORY | Property.WRITES_MEMORY)
                && !instruction.hasSideEffects()
                && !Operand.isDefinition(instruction.operand(0));
    }

    /** Some comparisons take a second instruction, as one of two words does. */
    private static boolean repeatsTwoSteps(Instruction first, Instruction second) {
        boolean onlyRefinesFlags = second.has(Property.READS_FLAGS)
                && second.has(Property.WRITES_FLAGS)
                && !second.hasSideEffects()
                && (second.operandCount() == 0
                        || !Operand.isDefinition(second.operand(0))
                        || second.function().registers().useCount(second.result()) == 0);
        Instruction earlier = onlyRefinesFlags ? first.previous() : null;
        for (int distance = 0; earlier != null && distance < WINDOW && !earlier.has(Property.CALLS); distance++) {
            Instruction before = earlier.previous();
            if (earlier.has(Property.WRITES_FLAGS)) {
                return earlier.computesSameAs(second) && before != null && before.computesSameAs(first);
            }
            earlier = before;
        }
        return false;
    }

    /** It may change an earlier instruction to make it so. */
    private boolean isNeedless(Instruction comparison) {
        boolean areFlagsInUse = false;
        Instruction earlier = comparison.previous();
        for (int distance = 0; earlier != null && distance < WINDOW && !earlier.has(Property.CALLS); distance++) {
            boolean writesFlags = earlier.has(Property.WRITES_FLAGS);
            Opcode setter = earlier.operation() == Operation.TARGET ? settingFlags(earlier) : null;
            if (setter != null && (writesFlags || !areFlagsInUse) && serves(earlier, comparison)) {
                earlier.setOpcode(setter);
                return true;
            }
            if (writesFlags) {
                return earlier.computesSameAs(comparison);
            }
            areFlagsInUse |= earlier.has(Property.READS_FLAGS);
            earlier = earlier.previous();
        }
        return false;
    }

    private boolean serves(Instruction arithmetic, Instruction comparison) {
        return setsFlagsLike(arithmetic, comparison)
                || (testsResult(arithmetic, comparison) && allAskZeroOrSign(comparison));
    }

    private boolean allAskZeroOrSign(Instruction comparison) {
        List<Instruction> readers = ConditionFlags.readersOf(comparison);
        for (int index = 0; readers != null && index < readers.size(); index++) {
            if (!asksZeroOrSign(readers.get(index))) {
                return false;
            }
        }
        return readers != null;
    }
}
