package dev.lathe.regalloc;

import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Operand;
import dev.lathe.target.Onlooker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells an {@link Onlooker} where each value is kept over the course of its life. */
final class Itinerary {
    private final List<Onlooker.Stay> stays = new ArrayList<>();

    private Itinerary() {}

    static void report(Onlooker onlooker, Timeline timeline, List<Variable> variables, List<Interval> intervals) {
        List<Onlooker.Moment> moments = new ArrayList<>();
        for (int position = 0; position < timeline.limit(); position += Timeline.STEP) {
            moments.add(
                    new Onlooker.Moment(timeline.block(timeline.blockAt(position)), timeline.instructionAt(position)));
        }
        Map<Variable, List<Held>> held = heldRanges(intervals);
        Itinerary itinerary = new Itinerary();
        for (Variable variable : variables) {
            itinerary.follow(variable, held.getOrDefault(variable, new ArrayList<>()));
        }
        onlooker.allocated(moments, itinerary.stays);
    }

    /** The positions for which a variable holds a register. */
    private record Held(int from, int to, int register) {}

    private static Map<Variable, List<Held>> heldRanges(List<Interval> intervals) {
        Map<Variable, List<Held>> held = new HashMap<>();
        for (Interval interval : intervals) {
            for (int index = 0;
                    interval.register != Operand.NO_REGISTER && index < interval.ranges.length;
                    index += 2) {
                held.computeIfAbsent(interval.variable, _ -> new ArrayList<>())
                        .add(new Held(interval.ranges[index], interval.ranges[index + 1], interval.register));
            }
        }
        return held;
    }

    /** Between its registers a variable is at home. */
    private void follow(Variable variable, List<Held> ranges) {
        ranges.sort(Comparator.comparingInt(Held::from));
        int position = 0;
        for (Held range : ranges) {
            add(variable, position, range.from(), Operand.NO_REGISTER);
            add(variable, range.from(), range.to(), range.register());
            position = Math.max(position, range.to());
        }
        add(variable, position, Integer.MAX_VALUE, Operand.NO_REGISTER);
    }

    /** Adds a stay for each of the variable's values that is live between two positions. */
    private void add(Variable variable, int from, int to, int register) {
        FrameObject slot = register == Operand.NO_REGISTER ? variable.slot : null;
        for (int segment = variable.segmentAfter(from);
                from < to && segment < variable.segmentCount() && variable.from(segment) < to;
                segment++) {
            float start = (float) Math.max(from, variable.from(segment)) / Timeline.STEP;
            float end = (float) Math.min(to, variable.to(segment)) / Timeline.STEP;
            stays.add(new Onlooker.Stay(variable.value(segment), register, slot, start, end));
        }
    }
}
