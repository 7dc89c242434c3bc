package dev.lathe.schedule;

import dev.lathe.mir.AliasType;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.target.PassContext;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges two loads, or two stores, of neighbouring memory into one instruction that moves two registers.
 *
 * <p>It works on selected code at any stage: in SSA no reuse of a register stands in the way, and once the frame is
 * laid out, spills have their neighbours. A single access has the operands value, base and offset, and a pair has the
 * two values, the lower first, and then the same; any further operand is absent. One access moves to the other, over a few instructions at most.
 *
 * <pre>
 * %a = load [%p + 8]
 * %x = add %a, 1        =&gt;   %a, %b = load_pair [%p + 8]
 * %b = load [%p + 16]        %x = add %a, 1
 * </pre>
 */
public abstract class AccessPairing {
    private static final int WINDOW = 16;

    private static final int VALUE = 0;
    private static final int BASE = 1;
    private static final int OFFSET = 2;

    /** The row for two accesses of this row, if it has the operands above and there is one. */
    protected abstract @Nullable Opcode pairOf(Opcode single);

    /** Whether the pair's row can take these two, which are neighbours. */
    protected abstract boolean allows(Opcode pair, Instruction lower, Instruction upper);

    /** How many of an instruction's operands precede a base and an offset that are its whole address; else -1. */
    protected abstract int baseIndex(Instruction access);

    public final void run(PassContext context) {
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction previous = cursor.previous();
                if (isCandidate(cursor) && pairWithLater(cursor)) {
                    context.statistics().count("schedule.accesses-paired");
                    cursor = previous == null ? block.first() : previous.next();
                } else {
                    cursor = cursor.next();
                }
            }
        }
    }

    private boolean isCandidate(Instruction instruction) {
        return instruction.attachment() instanceof MemoryAccess
                && !instruction.hasSideEffects()
                && pairOf(instruction.opcode()) != null
                && Operand.isImmediate(instruction.operand(OFFSET))
                && (instruction.operandCount() == OFFSET + 1 || instruction.operand(OFFSET + 1) == Operand.NONE);
    }

    private boolean pairWithLater(Instruction first) {
        Instruction later = first;
        for (int distance = 0; distance < WINDOW && !RegisterUses.writes(later, first.operand(BASE)); distance++) {
            later = later.next();
            if (later == null || later.hasSideEffects() || later.has(Property.CALLS)) {
                return false;
            }
            if (later.opcode() == first.opcode() && isCandidate(later) && tryPair(first, later)) {
                return true;
            }
        }
        return false;
    }

    private boolean tryPair(Instruction first, Instruction second) {
        long distance = second.immediate(OFFSET) - first.immediate(OFFSET);
        if (first.operand(BASE) != second.operand(BASE)
                || Math.abs(distance) != first.access().size()) {
            return false;
        }
        Instruction lower = distance > 0 ? first : second;
        Instruction upper = distance > 0 ? second : first;
        Opcode row = Objects.requireNonNull(pairOf(first.opcode()));
        boolean loads = first.has(Property.READS_MEMORY);
        if (!allows(row, lower, upper) || (loads && RegisterUses.writes(first, second.operand(VALUE)))) {
            return false;
        }
        // A load is best early, and a store late.
        Instruction kept = loads ? first : second;
        if (!canCross(loads ? second : first, first, second)) {
            kept = loads ? second : first;
            if (!canCross(loads ? first : second, first, second)) {
                return false;
            }
        }
        long[] operands = {lower.operand(VALUE), upper.operand(VALUE), lower.operand(BASE), lower.operand(OFFSET)};
        Instruction pair = new Builder(first.function())
                .before(kept)
                .emit(row, Arrays.copyOf(operands, row.operands().size()));
        if (!first.function().registers().isInSsa()) {
            DebugTrail.combine(pair, kept == first ? second : first);
        }
        pair.setAttachment(
                MemoryAccess.of(2 * lower.access().size(), lower.access().alignment()));
        first.erase();
        second.erase();
        return true;
    }

    /** Whether an access can move over all that lies between two instructions. */
    private boolean canCross(Instruction access, Instruction start, Instruction end) {
        long value = access.operand(VALUE);
        boolean loads = access.has(Property.READS_MEMORY);
        for (Instruction other = start.next(); other != null && other != end; other = other.next()) {
            boolean mayConflict = other.mayWriteMemory() || (!loads && other.has(Property.READS_MEMORY));
            if (RegisterUses.writes(other, value)
                    || (loads && RegisterUses.reads(other, value))
                    || (mayConflict && mayOverlap(access, other))) {
                return false;
            }
        }
        return true;
    }

    private boolean mayOverlap(Instruction access, Instruction other) {
        if (!(other.attachment() instanceof MemoryAccess theirs)) {
            return true;
        }
        MemoryAccess mine = access.access();
        // Once the frame is laid out, objects of different types may share their room.
        boolean trustsTypes = access.function().registers().isInSsa();
        if (mine.invariant()
                || theirs.invariant()
                || (trustsTypes && haveDistinctTypes(mine.aliasType(), theirs.aliasType()))) {
            return false;
        }
        int index = baseIndex(other);
        if (index < 0 || !Operand.isImmediate(other.operand(index + 1))) {
            return true;
        }
        if (other.operand(index) != access.operand(BASE)) {
            return !areDistinctLocals(access, other, index);
        }
        long distance = other.immediate(index + 1) - access.immediate(OFFSET);
        return distance < mine.size() && -distance < theirs.size();
    }

    private static boolean haveDistinctTypes(@Nullable AliasType first, @Nullable AliasType second) {
        return first != null && second != null && !first.mayOverlap(second);
    }

    private static boolean areDistinctLocals(Instruction access, Instruction other, int otherBase) {
        return Operand.isFrame(access.operand(BASE))
                && Operand.isFrame(other.operand(otherBase))
                && access.frameObject(BASE) != other.frameObject(otherBase);
    }
}
