package dev.lathe.emit;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a finished function the blocks, and the order of blocks, in which it is emitted.
 *
 * <p>It needs physical registers and the prologue and epilogues in place. At every level it removes the blocks that only
 * jump ({@link JumpForwarding}). When optimizing, it then shares equal ends of blocks ({@link TailMerging}), orders the
 * blocks so that likely edges fall through ({@link BlockPlacement}), aligns hot loops, and replaces jumps to tiny blocks
 * by copies of them ({@link TailDuplication}).
 *
 * <pre>
 * entry: jump head                 entry: test; branch if done to exit
 * head:  test; branch exit, body   body:  work                  (aligned)
 * body:  work; jump head       =&gt;  head:  test; branch if not done to body
 * exit:  return                    exit:  return
 * </pre>
 */
public final class BlockLayout {
    /** A block is worth its padding if it is jumped to this many times as often as the padding is run through. */
    private static final float ALIGNMENT_PAYOFF = 4;

    private BlockLayout() {}

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        if (function.blocks().size() == 1) {
            return;
        }
        JumpForwarding.run(context);
        if (!context.optimizes()) {
            setOrder(function, Loops.of(function).blocks());
            return;
        }
        // Merging or copying code changes which threads of a GPU run it together.
        boolean reshapes = !(context.target() instanceof GpuTarget);
        if (reshapes && TailMerging.run(context)) {
            JumpForwarding.run(context);
        }
        Loops loops = Loops.of(function);
        BlockFrequency frequencies = BlockFrequency.of(function);
        setOrder(function, new BlockPlacement(context).order());
        if (reshapes && !prefersSmallCode(function)) {
            alignLoops(context, loops, frequencies);
            TailDuplication.run(context, frequencies);
        }
    }

    static boolean prefersSmallCode(MachineFunction function) {
        return function.attributes().has("optsize") || function.attributes().has("minsize");
    }

    /** The blocks that nothing leads to, and that remain for their labels, come last. */
    private static void setOrder(MachineFunction function, List<Block> reachable) {
        List<Block> layout = reachable;
        if (reachable.size() < function.blocks().size()) {
            layout = new ArrayList<>(reachable);
            for (Block block : function.blocks()) {
                if (!BlockOrder.of(function).isReachable(block)) {
                    layout.add(block);
                }
            }
        }
        function.setBlocks(layout);
    }

    /** Aligns the blocks to which a loop often jumps back. */
    private static void alignLoops(PassContext context, Loops loops, BlockFrequency frequencies) {
        if (loops.all().isEmpty()) {
            return;
        }
        List<Block> blocks = context.function().blocks();
        boolean[] passed = new boolean[context.function().blockIdLimit()];
        for (int position = 1; position < blocks.size(); position++) {
            Block previous = blocks.get(position - 1);
            Block block = blocks.get(position);
            passed[previous.id()] = true;
            Loop loop = loops.loopOf(block);
            if (loop == null) {
                continue;
            }
            float jumpedBack = 0;
            float fallenInto = 0;
            for (int index = 0; index < block.predecessorCount(); index++) {
                Edge edge = block.predecessorEdge(index);
                jumpedBack += passed[edge.from().id()] ? 0 : frequencies.frequency(edge);
                fallenInto += edge.from() == previous ? frequencies.frequency(edge) : 0;
            }
            boolean hot = jumpedBack >= 1 && jumpedBack * ALIGNMENT_PAYOFF >= frequencies.frequency(loop.header());
            if (hot && jumpedBack >= fallenInto * ALIGNMENT_PAYOFF) {
                block.setAlignment(
                        Math.max(block.alignment(), context.target().emitter().preferredCodeAlignment()));
            }
        }
    }
}
