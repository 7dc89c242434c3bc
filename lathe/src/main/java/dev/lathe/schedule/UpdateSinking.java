package dev.lathe.schedule;

import dev.lathe.mir.Block;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;

/**
 * Moves an instruction that would like to overwrite an operand below the last other use of that operand, so that the two
 * values need not live at once. That holds for a tied operand, and for a phi whose next value the instruction makes.
 *
 * <p>It needs selected SSA, and keeps it. Only pure instructions move, and never to where the flags are live.
 *
 * <pre>
 * %next = add tied %p, 8         %x = load [%p]
 * %x = load [%p]           =>    %next = add tied %p, 8
 * </pre>
 */
public final class UpdateSinking {
    private static final int MOST_USES = 24;
    private static final int MOST_DISTANCE = 64;

    private static final int IMPURE =
            Property.READS_MEMORY | Property.WRITES_MEMORY | Property.READS_FLAGS | Property.MAY_TRAP;

    private final RegisterTable registers;

    private UpdateSinking(RegisterTable registers) {
        this.registers = registers;
    }

    public static void run(PassContext context) {
        UpdateSinking sinking = new UpdateSinking(context.function().registers());
        for (Block block : context.function().blocks()) {
            // From the last to the first, so that a chain of updates can follow its end.
            Instruction previous;
            for (Instruction cursor = block.last(); cursor != null && !cursor.isPhi(); cursor = previous) {
                previous = cursor.previous();
                if (isUpdate(cursor)) {
                    sinking.sink(cursor);
                }
            }
        }
    }

    private static boolean isUpdate(Instruction instruction) {
        return instruction.operandCount() > 1
                && Operand.isVirtualUse(instruction.operand(1))
                && Operand.isVirtualDefinition(instruction.operand(0))
                && instruction.operation() == Operation.TARGET
                && !instruction.has(IMPURE)
                && !instruction.hasSideEffects();
    }

    private void sink(Instruction update) {
        int operand = update.register(1);
        int uses = registers.useCount(operand);
        if (uses == 1 || uses > MOST_USES || !wantsToOverwrite(update)) {
            return;
        }
        Instruction lastUse = lastUseInBlock(operand, update);
        if (lastUse == update || lastUse.isTerminator() || ConditionFlags.areProducedBy(update)) {
            return;
        }
        boolean isPastLastUse = false;
        Instruction cursor = update.next();
        for (int distance = 0; cursor != null && distance < MOST_DISTANCE; distance++) {
            if (isPastLastUse && !(update.has(Property.WRITES_FLAGS) && ConditionFlags.areLiveBefore(cursor))) {
                update.moveBefore(cursor);
                return;
            }
            if (reads(cursor, update.result()) || cursor.has(Property.CALLS)) {
                return;
            }
            isPastLastUse |= cursor == lastUse;
            cursor = cursor.next();
        }
    }

    private boolean wantsToOverwrite(Instruction update) {
        Instruction source = update.source(1);
        if (Operand.constraint(update.operand(1)) == Operand.Constraint.TIED) {
            return source.isPhi() || source.isIn(update.block());
        }
        return source.isPhi() && source.operandCount() <= MOST_USES && reads(source, update.result());
    }

    private Instruction lastUseInBlock(int value, Instruction update) {
        Instruction last = update;
        for (int use = 0; use < registers.useCount(value); use++) {
            Instruction user = registers.user(value, use);
            if (user.isIn(update.block()) && last.comesBefore(user)) {
                last = user;
            }
        }
        return last;
    }

    private static boolean reads(Instruction instruction, int value) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtualUse(instruction.operand(index)) && instruction.register(index) == value) {
                return true;
            }
        }
        return false;
    }
}
