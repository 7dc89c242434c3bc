package dev.lathe.simt;

import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.analysis.PostDominators;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the lanes that a structured function switches off are switched on again. */
final class Reconvergence {
    private final Dominators dominators;
    private final Loops loops;
    private final Map<Block, List<Block>> branchesByJoin = new LinkedHashMap<>();

    Reconvergence(MachineFunction function, LaneMasks machine) {
        dominators = Dominators.of(function);
        loops = Loops.of(function);
        for (Block block : loops.blocks()) {
            if (machine.isLaneBranch(block.terminator())) {
                Block join = Objects.requireNonNull(PostDominators.of(function).immediatePostDominator(block));
                branchesByJoin.computeIfAbsent(join, _ -> new ArrayList<>()).add(block);
            }
        }
    }

    /** The blocks at which lanes wait. */
    Set<Block> joins() {
        return branchesByJoin.keySet();
    }

    /** The blocks whose branches make lanes wait at a join, in reverse postorder. */
    List<Block> branchesTo(Block join) {
        return branchesByJoin.getOrDefault(join, List.of());
    }

    /** The loop that a branch to a join leaves, lane by lane, if it does. */
    @Nullable
    Loop loopLeftBy(Block branch, Block join) {
        Loop loop = loops.loopOf(branch);
        return loop == null || loop.contains(join) ? null : loop;
    }

    /** A block that runs once before each time that a join does, while no lane waits there yet. */
    Block startOf(Block join) {
        Block start = Objects.requireNonNull(dominators.immediateDominator(join));
        for (Loop loop = loops.loopOf(start); loop != null && !loop.contains(join); loop = loops.loopOf(start)) {
            start = Objects.requireNonNull(dominators.immediateDominator(loop.header()));
        }
        return start;
    }

    /**
     * The place for an instruction that changes the flags and needs all that a block computes: ahead of the comparison
     * that its branch reads. One that serves earlier instructions too is repeated.
     */
    static Instruction endOf(Block block) {
        Instruction terminator = block.terminator();
        if (!terminator.has(Property.READS_FLAGS)) {
            return terminator;
        }
        Instruction comparison = terminator;
        while (!comparison.has(Property.WRITES_FLAGS)) {
            comparison = Objects.requireNonNull(comparison.previous());
        }
        if (comparison.next() == terminator) {
            return comparison;
        }
        long[] operands = comparison.operands();
        if (Operand.isVirtualDefinition(operands[0])) {
            operands[0] = Operand.define(block.function().registers().createLike(comparison.result()));
        }
        return new Builder(block.function()).before(terminator).insert(comparison.copyWith(operands));
    }
}
