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

    /** The last writer before an instruction in its block that may change the bytes; null if none does. */
    public @Nullable Instruction changerBefore(Instruction instruction, Footprint footprint) {
        steps = 0;
        return firstChanger(previousWriters[instruction.id()], null, footprint);
    }

    /** The same for a whole block. It goes on counting the steps of the last question. */
    public @Nullable Instruction changerIn(Block block, Footprint footprint) {
        return firstChanger(lastWriters[block.id()], null, footprint);
    }

    /** Whether the bytes are the same just before {@code later} as just after an instruction that dominates it. */
    public boolean isUnchanged(Footprint footprint, Instruction earlier, Instruction later) {
        steps = 0;
        Block home = earlier.block();
        if (firstChanger(previousWriters[later.id()], later.isIn(home) ? earlier : null, footprint) != null) {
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
                if (++steps > MOST_STEPS || !passes(block.predecessor(index), earlier, footprint)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean passes(Block block, Instruction earlier, Footprint footprint) {
        if (visits[block.id()] == walk) {
            return true;
        }
        visits[block.id()] = walk;
        if (!earlier.isIn(block)) {
            pending.add(block);
        }
        return firstChanger(lastWriters[block.id()], earlier.isIn(block) ? earlier : null, footprint) == null;
    }

    /** Walks back from {@code start}, to just after {@code end} or to the top of the block. */
    private @Nullable Instruction firstChanger(
            @Nullable Instruction start, @Nullable Instruction end, Footprint footprint) {
        for (Instruction writer = start; writer != null; writer = previousWriters[writer.id()]) {
            if (end != null && !end.comesBefore(writer)) {
                return null;
            }
            if (++steps > MOST_STEPS || (writer.isPlaced() && aliases.mayChange(writer, footprint))) {
                return writer;
            }
        }
        return null;
    }
}
