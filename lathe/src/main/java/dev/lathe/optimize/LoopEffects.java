package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.MemoryRange;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Property;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a reducible loop may do to memory and to the flow of control. */
final class LoopEffects {
    private final Loop loop;
    private final AliasAnalysis aliases;
    private final Dominators dominators;
    private final List<Instruction> writers = new ArrayList<>();
    private final boolean hasTooManyWriters;
    /** The last block that every trip passes through, whether it ends by going round or by leaving. */
    private @Nullable Block lastCertainBlock;
    /** The first instruction that may not give control back, in the order of the loop's blocks. */
    private @Nullable Instruction firstHazard;

    LoopEffects(Loop loop, AliasAnalysis aliases, int mostWriters) {
        this.loop = loop;
        this.aliases = aliases;
        this.dominators = Dominators.of(loop.header().function());
        for (Block block : loop.blocks()) {
            noteEnds(block);
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (AliasAnalysis.isWriter(cursor)) {
                    writers.add(cursor);
                }
                if (firstHazard == null && isHazard(cursor)) {
                    firstHazard = cursor;
                }
            }
        }
        hasTooManyWriters = writers.size() > mostWriters;
    }

    private static boolean isHazard(Instruction instruction) {
        return instruction.hasSideEffects()
                && !PureCalls.hasNoEffect(instruction)
                && !instruction.has(Property.TERMINATOR)
                && !AliasAnalysis.isLifetimeMarker(instruction);
    }

    private void noteEnds(Block block) {
        for (int index = 0; index < block.successorCount(); index++) {
            if (block.successor(index) == loop.header() || !loop.contains(block.successor(index))) {
                lastCertainBlock =
                        lastCertainBlock == null ? block : dominators.commonDominator(lastCertainBlock, block);
            }
        }
    }

    /** Whether nothing in the loop may change the bytes, but for the given instructions. */
    boolean preserves(MemoryRange range, List<Instruction> exceptions) {
        if (hasTooManyWriters) {
            return false;
        }
        for (int index = 0; index < writers.size(); index++) {
            if (aliases.mayChange(writers.get(index), range) && !exceptions.contains(writers.get(index))) {
                return false;
            }
        }
        return true;
    }

    /** Whether an instruction of the loop runs at least once whenever the loop is entered. */
    boolean isSureToRun(Instruction instruction) {
        return lastCertainBlock != null
                && dominators.dominates(instruction.block(), lastCertainBlock)
                && (firstHazard == null || dominators.dominates(instruction, firstHazard));
    }
}
