package dev.lathe.schedule;

import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import org.jspecify.annotations.Nullable;

/**
 * Folds the step of a pointer into the last access that uses the old pointer, as pre- or post-indexing.
 *
 * <p>It needs selected SSA, and keeps it. An access ends in a base and an offset, absent operands aside. Its stepping form has the new base
 * after the loaded values or before the stored ones, and the step in place of the offset.
 *
 * <pre>
 * %x = load [%p]           %x, %q = load_then_step [%p], 4
 * %q = add %p, 4     =&gt;
 * %y = load [%r + 8]       %y, %s = step_then_load [%r], 8
 * %s = add %r, 8
 * </pre>
 */
public abstract class AccessIndexing {
    /** A pointer with more uses than this is left alone. */
    private static final int MOST_USES = 16;

    /** What an instruction adds to the address in its operand 1, if that is all that it does; else 0. */
    protected abstract long stepOf(Instruction addition);

    /** The form of a row that can step so far, before its access or after it; null if there is none. */
    protected abstract @Nullable Opcode stepping(Opcode access, boolean stepsFirst, long step);

    public final void run(PassContext context) {
        RegisterTable registers = context.function().registers();
        for (Block block : context.function().blocks()) {
            Instruction previous;
            for (Instruction cursor = block.last(); cursor != null && !cursor.isPhi(); cursor = previous) {
                previous = cursor.previous();
                Instruction next = cursor.next();
                if (stepOf(cursor) != 0 && Operand.isVirtual(cursor.operand(1)) && fold(registers, cursor)) {
                    context.statistics().count("schedule.accesses-indexed");
                    previous = next == null ? null : next.previous();
                }
            }
        }
    }

    private boolean fold(RegisterTable registers, Instruction addition) {
        Instruction access = lastOtherUser(registers, addition);
        if (access == null || !(access.attachment() instanceof MemoryAccess memory) || !memory.isPlain()) {
            return false;
        }
        int base = baseIndex(access);
        if (base < 1 || access.operand(base) != addition.operand(1) || !Operand.isImmediate(access.operand(base + 1))) {
            return false;
        }
        long step = stepOf(addition);
        long offset = access.immediate(base + 1);
        Opcode row = offset == 0 || offset == step ? stepping(access.opcode(), offset == step, step) : null;
        if (row == null || storesBase(access, base) || isUsedBy(registers, addition.result(), access)) {
            return false;
        }
        replace(access, row, addition.operand(0), step);
        addition.erase();
        return true;
    }

    private static int baseIndex(Instruction access) {
        int count = access.operandCount();
        while (count > 0 && access.operand(count - 1) == Operand.NONE) {
            count--;
        }
        return count - 2;
    }

    /** Replaces an access by its stepping form, which defines {@code newBase}. */
    public static Instruction replace(Instruction access, Opcode row, long newBase, long step) {
        int values = baseIndex(access);
        boolean loads = access.has(Property.READS_MEMORY);
        long[] operands = new long[row.operands().size()];
        for (int index = 0; index < values; index++) {
            operands[loads ? index : index + 1] = access.operand(index);
        }
        operands[loads ? values : 0] = newBase;
        operands[values + 1] = access.operand(values);
        operands[values + 2] = Operand.immediate(step);
        Instruction stepping = new Builder(access.function()).before(access).emit(row, operands);
        stepping.setAttachment(access.attachment());
        access.erase();
        return stepping;
    }

    /** Null if the old pointer may be needed after this block, so that overwriting it would take a copy. */
    private static @Nullable Instruction lastOtherUser(RegisterTable registers, Instruction addition) {
        int pointer = addition.register(1);
        Instruction last = null;
        if (registers.useCount(pointer) > MOST_USES) {
            return null;
        }
        Block home = registers.definition(pointer).block();
        Loops loops = Loops.of(addition.function());
        if (home != addition.block() && loops.loopOf(home) != loops.loopOf(addition.block())) {
            return null;
        }
        Dominators dominators = Dominators.of(addition.function());
        for (int use = 0; use < registers.useCount(pointer); use++) {
            Instruction user = registers.user(pointer, use);
            if (user.isPhi()
                    || (!user.isIn(addition.block()) && !dominators.dominates(user.block(), addition.block()))) {
                return null;
            }
            if (user != addition && user.isIn(addition.block()) && (last == null || last.comesBefore(user))) {
                last = user;
            }
        }
        return last;
    }

    private static boolean storesBase(Instruction access, int base) {
        for (int index = 0; index < base; index++) {
            if (access.operand(index) == access.operand(base)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a value is needed at an instruction of its block, or before it. */
    private static boolean isUsedBy(RegisterTable registers, int value, Instruction position) {
        if (position.comesBefore(registers.definition(value))) {
            return false;
        }
        for (int use = 0; use < registers.useCount(value); use++) {
            Instruction user = registers.user(value, use);
            if (use == MOST_USES || (!user.isPhi() && user.isIn(position.block()) && !position.comesBefore(user))) {
                return true;
            }
        }
        return false;
    }
}
