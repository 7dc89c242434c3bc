package dev.lathe.regalloc;

import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import org.jspecify.annotations.Nullable;

/**
 * The part of a function that makes all its calls, if many runs avoid it.
 *
 * <p>A value that lives across a call takes a callee-saved register or a slot. If it did so from the entry on, every run
 * would pay for the frame. So such a variable is cut at the borders of the part, and frame layout can then set the frame up
 * there alone.
 *
 * <pre>
 * if (p-&gt;ready) return p-&gt;value;    // p stays where it arrived
 * compute(p);                       // only here it moves to a callee-saved register
 * return p-&gt;value;
 * </pre>
 */
final class SlowPath {
    /** How often the part may run for each run of the function. */
    private static final float MOST_FREQUENT = 0.85f;

    /** Each variable is followed block by block, and a prologue is little to a larger function. */
    private static final int MOST_BLOCKS = 1000;

    private static final int INSIDE = 1;

    private final Timeline timeline;
    private final Dominators dominators;
    private final Block start;

    private SlowPath(Timeline timeline, Dominators dominators, Block start) {
        this.timeline = timeline;
        this.dominators = dominators;
        this.start = start;
    }

    static @Nullable SlowPath find(MachineFunction function, Timeline timeline) {
        if (timeline.blockCount() > MOST_BLOCKS
                || !timeline.hasCallBetween(0, timeline.limit())
                || needsFrame(function.entry())) {
            return null;
        }
        Dominators dominators = Dominators.of(function);
        Block start = null;
        for (int index = 0; index < timeline.blockCount() && start != function.entry(); index++) {
            Block block = timeline.block(index);
            if (block.label() != null) {
                return null;
            }
            if ((start == null || !dominators.dominates(start, block)) && needsFrame(block)) {
                start = start == null ? block : dominators.commonDominator(start, block);
            }
        }
        while (start != null && Loops.of(function).depth(start) > 0) {
            start = dominators.immediateDominator(start);
        }
        boolean isRare = start != null && timeline.cost(timeline.indexOf(start)) <= MOST_FREQUENT;
        return start != null && isRare ? new SlowPath(timeline, dominators, start) : null;
    }

    float frequency() {
        return timeline.cost(timeline.indexOf(start));
    }

    private static boolean needsFrame(Block block) {
        for (Instruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            if (instruction.has(Property.CALLS) && !instruction.has(Property.RETURNS)) {
                return true;
            }
            for (int index = 0;
                    instruction.operation() == Operation.TARGET && index < instruction.operandCount();
                    index++) {
                if (Operand.isFrame(instruction.operand(index))
                        && instruction.frameObject(index).kind() != FrameObject.Kind.INCOMING) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The pieces outside and inside the part; null if the interval crosses no call, or lies wholly inside. */
    Interval @Nullable [] divide(Interval interval) {
        int[] ranges = interval.ranges;
        boolean crossesCall = false;
        for (int range = 0; range < ranges.length; range += 2) {
            crossesCall |= timeline.hasCallBetween(ranges[range] + Timeline.WRITE, ranges[range + 1] + Timeline.WRITE);
        }
        if (!crossesCall) {
            return null;
        }
        Cuts cuts = new Cuts();
        boolean isEverOutside = false;
        int block = 0;
        for (int range = 0; range < ranges.length; range += 2) {
            for (block = Math.max(block, timeline.blockAt(ranges[range]));
                    timeline.start(block) < ranges[range + 1];
                    block++) {
                Block visited = timeline.block(block);
                if (dominators.dominates(start, visited)) {
                    cuts.add(
                            visited == start ? timeline.firstBoundary(block) : timeline.start(block),
                            timeline.end(block),
                            INSIDE);
                } else {
                    isEverOutside = true;
                }
            }
        }
        return isEverOutside ? cuts.divide(interval) : null;
    }
}
