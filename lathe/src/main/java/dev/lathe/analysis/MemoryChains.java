package dev.lathe.analysis;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Links each instruction to the last one before it in its block that may write memory, so that a walk from a load to
 * an earlier access sees nothing else. Walks are capped, and answer for the worst when they give up.
 */
public final class MemoryChains {
    private static final int MOST_STEPS = 100;
    private static final int FEW_STEPS = 8;

    private final AliasAnalysis aliases;
    private final @Nullable Instruction[] previousWriters;
    private final @Nullable Instruction[] lastWriters;
    private final int[] visits;
    private final List<Block> pending = new ArrayList<>();
    private int walk;
    private int steps;

    public MemoryChains(MachineFunction function, AliasAnalysis aliases) {
        this.aliases = aliases;
        previousWriters = new Instruction[function.instructionIdLimit()];
        lastWriters = new Instruction[function.blockIdLimit()];
        visits = new int[function.blockIdLimit()];
        for (Block block : function.blocks()) {
            Instruction writer = null;
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                previousWriters[cursor.id()] = writer;
                writer = AliasAnalysis.isWriter(cursor) ? cursor : writer;
            }
            lastWriters[block.id()] = writer;
        }
    }

    public boolean followsWriter(Instruction instruction) {
        return previousWriters[instruction.id()] != null;
    }

    /** The last writer before an instruction in its block that may change the bytes, if it is one of the last few. */
    public @Nullable Instruction changerBefore(Instruction instruction, MemoryRange range) {
        steps = MOST_STEPS - FEW_STEPS;
        Instruction changer = firstChanger(previousWriters[instruction.id()], null, range);
        return steps > MOST_STEPS ? null : changer;
    }

    /** Whether the bytes are the same just before {@code later} as just after an instruction that dominates it. */
    public boolean isUnchanged(MemoryRange range, Instruction earlier, Instruction later) {
        steps = 0;
        Block home = earlier.block();
        if (firstChanger(previousWriters[later.id()], later.isIn(home) ? earlier : null, range) != null) {
            return false;
        }
        walk++;
        pending.clear();
        if (!later.isIn(home)) {
            pending.add(later.block());
        }
        while (!pending.isEmpty()) {
            Block block = pending.removeLast();
            for (int index = 0; index < block.predecessorCount(); index++) {
                if (++steps > MOST_STEPS || !passes(block.predecessor(index), earlier, range)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean passes(Block block, Instruction earlier, MemoryRange range) {
        if (visits[block.id()] == walk) {
            return true;
        }
        visits[block.id()] = walk;
        if (!earlier.isIn(block)) {
            pending.add(block);
        }
        return firstChanger(lastWriters[block.id()], earlier.isIn(block) ? earlier : null, range) == null;
    }

    /** Walks back from {@code start}, to just after {@code end} or to the top of the block. */
    private @Nullable Instruction firstChanger(
            @Nullable Instruction start, @Nullable Instruction end, MemoryRange range) {
        for (Instruction writer = start; writer != null; writer = previousWriters[writer.id()]) {
            if (end != null && writer.isPlaced() && !end.comesBefore(writer)) {
                return null;
            }
            if (++steps > MOST_STEPS || (writer.isPlaced() && aliases.mayChange(writer, range))) {
                return writer;
            }
        }
        return null;
    }
}
