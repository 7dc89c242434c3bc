package dev.lathe.emit;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.PassContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Orders a function's blocks so that likely edges fall through, loops lie together, and rare code lies out of the way.
 *
 * <p>Blocks are joined into chains, at first one each. Each loop, the innermost first, and at last the function, makes
 * one chain of those within it. From the header on, the chain grows by the likeliest successor of its last block. A
 * block waits for its other predecessors, which keeps branches short, unless the edge to it is far likelier than
 * theirs. Where no successor will do, the chain goes on with the block that became ready last, and with cold blocks
 * only when there is no other. A loop's chain is then rotated to where cutting its cycle costs the least.
 */
final class BlockPlacement {
    /** How many times likelier than all others together an edge must be, for its target not to wait for them. */
    private static final float DOMINANCE = 4;
    /** A chain is cold if it runs this many times less often than the one before it. */
    private static final float COLDNESS = 10;
    /** Each level of loops visits its blocks again, so deeper loops are treated as parts of their parents. */
    private static final int DEEPEST_LOOP = 12;

    private static final class Chain {
        final Block[] blocks;

        /** The scope that last counted it. The rest holds within that scope. */
        int scope;

        boolean placed;
        int waitingEdges;
        double waitingFrequency;
        double entryFrequency;

        Chain(Block... blocks) {
            this.blocks = blocks;
        }

        Block first() {
            return blocks[0];
        }

        Block last() {
            return blocks[blocks.length - 1];
        }
    }

    private final MachineFunction function;
    private final InstructionEmitter machine;
    private final Loops loops;
    private final BlockFrequency frequencies;
    private final Chain[] chains;
    private final List<Chain> ready = new ArrayList<>();
    private final ArrayDeque<Chain> readyButCold = new ArrayDeque<>();
    private int scope;

    BlockPlacement(PassContext context) {
        function = context.function();
        machine = context.target().emitter();
        loops = Loops.of(function);
        frequencies = BlockFrequency.of(function);
        chains = new Chain[function.blockIdLimit()];
        for (Block block : loops.blocks()) {
            chains[block.id()] = new Chain(block);
        }
    }

    /** The reachable blocks, the entry first. */
    List<Block> order() {
        boolean rotates = !BlockLayout.prefersSmallCode(function);
        for (Loop loop : loops.all().reversed()) {
            if (loop.depth() <= DEEPEST_LOOP && loop.blocks().size() > 1) {
                List<Chain> parts = arrange(loop.blocks());
                if (rotates) {
                    moveLatchLast(parts, loop);
                    Collections.rotate(parts, -bestCut(parts, loop));
                }
                Chain whole = new Chain(blocksOf(parts, loop.blocks().size()));
                for (Block block : whole.blocks) {
                    chains[block.id()] = whole;
                }
            }
        }
        return Arrays.asList(blocksOf(arrange(loops.blocks()), loops.blocks().size()));
    }

    private static Block[] blocksOf(List<Chain> parts, int count) {
        Block[] blocks = new Block[count];
        int next = 0;
        for (Chain part : parts) {
            for (Block block : part.blocks) {
                blocks[next++] = block;
            }
        }
        return blocks;
    }

    /** Orders the chains of some blocks, which are in reverse postorder. */
    private List<Chain> arrange(List<Block> blocks) {
        List<Chain> members = openScope(blocks);
        List<Chain> order = new ArrayList<>(members.size());
        members.getFirst().entryFrequency = frequencies.frequency(blocks.getFirst());
        int firstUnplaced = 0;
        while (order.size() < members.size()) {
            Chain next = order.isEmpty() ? null : bestSuccessor(order.getLast().last());
            next = next != null ? next : takeReady();
            while (next == null || next.placed) {
                next = members.get(firstUnplaced++);
            }
            place(next);
            order.add(next);
        }
        return order;
    }

    private List<Chain> openScope(List<Block> blocks) {
        scope++;
        ready.clear();
        readyButCold.clear();
        List<Chain> members = new ArrayList<>(blocks.size());
        for (Block block : blocks) {
            Chain chain = chains[block.id()];
            if (chain.scope != scope) {
                chain.scope = scope;
                members.add(chain);
            }
        }
        for (Block block : blocks) {
            for (int index = 0; index < block.successorCount(); index++) {
                Edge edge = block.successorEdge(index);
                Chain target = chains[edge.to().id()];
                if (target.scope == scope && target != chains[block.id()]) {
                    target.waitingEdges++;
                    target.waitingFrequency += frequencies.frequency(edge);
                    target.entryFrequency = target.waitingFrequency;
                }
            }
        }
        return members;
    }

    private void place(Chain chain) {
        chain.placed = true;
        for (Block block : chain.blocks) {
            for (int index = 0; index < block.successorCount(); index++) {
                Edge edge = block.successorEdge(index);
                Chain target = chains[edge.to().id()];
                if (target.scope != scope || target.placed) {
                    continue;
                }
                target.waitingFrequency -= frequencies.frequency(edge);
                if (--target.waitingEdges > 0) {
                    continue;
                }
                boolean isCold = block.successorCount() <= 2 && target.entryFrequency * COLDNESS < chain.entryFrequency;
                if (isCold || edge.kind() == Edge.Kind.UNWIND) {
                    readyButCold.add(target);
                } else {
                    ready.add(target);
                }
            }
        }
    }

    private @Nullable Chain bestSuccessor(Block block) {
        Chain best = null;
        double bestGain = -1;
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            Chain target = chains[edge.to().id()];
            if (target.scope != scope || target.placed || edge.kind() == Edge.Kind.UNWIND) {
                continue;
            }
            float frequency = frequencies.frequency(edge);
            // Nothing follows a way out of the function, so its other predecessors will lie near in any case.
            float margin = target.last().successorCount() == 0 ? 1 : DOMINANCE;
            boolean available = target.waitingEdges == 0 || frequency > target.waitingFrequency * margin;
            // A loop that is entered in its middle is best kept near, but takes a jump wherever it lies.
            double gain = target.first() == edge.to() ? frequency : 0;
            if (available && gain > bestGain) {
                best = target;
                bestGain = gain;
            }
        }
        return best;
    }

    private @Nullable Chain takeReady() {
        while (!ready.isEmpty() || !readyButCold.isEmpty()) {
            Chain chain = ready.isEmpty() ? readyButCold.removeFirst() : ready.removeLast();
            if (!chain.placed) {
                return chain;
            }
        }
        return null;
    }

    /** Moves to the end the part that gains most from running on into the header, as rotation may then let it. */
    private void moveLatchLast(List<Chain> parts, Loop loop) {
        Block header = loop.header();
        int best = parts.size() - 1;
        double bestGain = gainBetween(parts.getLast(), header);
        for (int index = 1; index < parts.size() - 1; index++) {
            Chain part = parts.get(index);
            double gain = gainBetween(part, header)
                    - gainBetween(parts.get(index - 1), part.first())
                    - gainBetween(part, parts.get(index + 1).first())
                    + gainBetween(parts.getLast(), part.first());
            if (gain > bestGain) {
                best = index;
                bestGain = gain;
            }
        }
        parts.add(parts.remove(best));
    }

    /** What is saved if a block follows a chain. */
    private double gainBetween(Chain chain, Block next) {
        Block last = chain.last();
        for (int index = 0; index < Math.min(last.successorCount(), 2); index++) {
            if (last.successor(index) == next) {
                return fallThroughGain(last.successorEdge(index));
            }
        }
        return 0;
    }

    /** The part with which a loop should start: it loses the way from the part before, and gains an entry and an exit. */
    private int bestCut(List<Chain> parts, Loop loop) {
        int best = 0;
        double bestGain = Double.NEGATIVE_INFINITY;
        Chain before = parts.getLast();
        for (int cut = 0; cut < parts.size(); cut++) {
            Block top = parts.get(cut).first();
            double gain = gainAtEnds(top, before.last(), loop) - gainBetween(before, top);
            if (gain > bestGain) {
                best = cut;
                bestGain = gain;
            }
            before = parts.get(cut);
        }
        return best;
    }

    private double gainAtEnds(Block top, Block bottom, Loop loop) {
        double entering = 0;
        for (int index = 0; index < top.predecessorCount(); index++) {
            if (!loop.contains(top.predecessor(index))) {
                entering = Math.max(entering, fallThroughGain(top.predecessorEdge(index)));
            }
        }
        double leaving = 0;
        for (int index = 0; index < bottom.successorCount(); index++) {
            Edge edge = bottom.successorEdge(index);
            if (!loop.contains(edge.to())) {
                leaving = Math.max(leaving, fallThroughGain(edge));
            }
        }
        return entering + leaving;
    }

    /** What is saved if an edge falls through, where a taken branch costs one and a jump, an instruction more, two. */
    private double fallThroughGain(Edge edge) {
        Instruction terminator = edge.from().terminator();
        float frequency = frequencies.frequency(edge);
        if (machine.isConditionalBranch(terminator)) {
            return frequency + Math.min(frequency, frequencies.frequency(edge.from()) - frequency);
        }
        boolean jumps = terminator.operation() == Operation.JUMP || terminator.hasFlag(InstructionFlags.ENDS_BLOCK);
        return jumps && edge.kind() == Edge.Kind.NORMAL ? 2 * frequency : 0;
    }
}
