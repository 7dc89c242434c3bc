package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.MemoryRange;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Erases a write whose bytes are overwritten, or whose object's life ends, later in its block and before anything may
 * read them. It needs generic SSA.
 */
public final class DeadStores {
    private static final int MOST_TRACKED = 16;

    private final AliasAnalysis aliases;
    /** What is overwritten, unread, after the place that the backward walk has reached. */
    private final List<MemoryRange> overwritten = new ArrayList<>();

    private DeadStores(MachineFunction function) {
        aliases = new AliasAnalysis(function);
    }

    public static void run(PassContext context) {
        DeadStores pass = new DeadStores(context.function());
        for (Block block : context.function().blocks()) {
            pass.overwritten.clear();
            Instruction cursor = block.terminator().previous();
            while (cursor != null) {
                Instruction previous = cursor.previous();
                if (cursor.has(Property.OPAQUE)
                        || cursor.hasSideEffects()
                        || cursor.operation() == Operation.INLINE_ASSEMBLY) {
                    pass.visit(cursor);
                }
                cursor = previous;
            }
        }
    }

    private void visit(Instruction instruction) {
        MemoryRange written = aliases.written(instruction);
        if (written != null && !AliasAnalysis.isLifetimeMarker(instruction) && isOverwritten(written)) {
            instruction.erase();
            return;
        }
        if (written != null && instruction.operation() != Operation.LIFETIME_START) {
            if (overwritten.size() == MOST_TRACKED) {
                overwritten.removeFirst();
            }
            overwritten.add(written.untyped());
        }
        for (int index = overwritten.size() - 1; index >= 0; index--) {
            if (aliases.mayRead(instruction, overwritten.get(index))) {
                overwritten.remove(index);
            }
        }
    }

    private boolean isOverwritten(MemoryRange written) {
        for (int index = 0; index < overwritten.size(); index++) {
            if (overwritten.get(index).covers(written)) {
                return true;
            }
        }
        return false;
    }
}
