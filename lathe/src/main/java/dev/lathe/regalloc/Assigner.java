package dev.lathe.regalloc;

import dev.lathe.mir.Operand;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The greedy loop. Each interval in turn takes a free register, or evicts lighter intervals, or is divided; what is too
 * small to divide stays at home.
 *
 * <p>The loop ends because an interval only evicts lighter ones, and is divided a bounded number of times.
 */
final class Assigner {
    /** An interval must be this much heavier than one that it evicts, so near equals do not take turns. */
    static final float EVICTION_MARGIN = 1.05f;

    static final int MOST_EVICTED = 12;

    private static final int MOST_REGION_GENERATIONS = 4;
    private static final int MOST_GENERATIONS = 12;

    private final Timeline timeline;
    private final Occupancy occupancy;
    private final Preferences preferences;
    private final IntervalQueue queue;
    private final Spiller spiller;
    private final BlockSplitter blockSplitter;
    private final boolean optimizes;
    private final List<Interval> intervals = new ArrayList<>();
    private final List<Interval> occupants = new ArrayList<>();
    private @Nullable RegionSplitter regionSplitter;

    Assigner(PassContext context, Timeline timeline, Occupancy occupancy, Preferences preferences) {
        this.timeline = timeline;
        this.occupancy = occupancy;
        this.preferences = preferences;
        queue = new IntervalQueue(timeline);
        spiller = new Spiller(context, timeline);
        blockSplitter = new BlockSplitter(timeline, occupancy, preferences);
        optimizes = context.optimizes();
    }

    /** Gives every interval that was ever made; those that were divided or left at home have no register. */
    List<Interval> run(List<Variable> variables, @Nullable SlowPath slowPath) {
        for (Variable variable : variables) {
            Interval whole = variable.wholeInterval();
            Interval[] pieces = slowPath == null ? null : slowPath.divide(whole);
            if (pieces == null) {
                submit(whole);
                continue;
            }
            for (Interval piece : pieces) {
                submit(piece);
            }
        }
        for (Interval interval = queue.poll(); interval != null; interval = queue.poll()) {
            allocate(interval);
        }
        return intervals;
    }

    private void submit(Interval interval) {
        Variable variable = interval.variable;
        // A piece without uses can still save a store and a reload, by waiting in a spare register.
        boolean isBridge = interval.generation > 0 && variable.recipe == null && variable.stackUses == null;
        if (interval.spillCost > 0 || interval.scope == Interval.Scope.MINIMAL || (isBridge && !interval.isEmpty())) {
            intervals.add(interval);
            queue.add(interval);
        } else {
            spill(interval);
        }
    }

    private void spill(Interval interval) {
        for (Interval minimal : spiller.spill(interval)) {
            submit(minimal);
        }
    }

    private void allocate(Interval interval) {
        boolean isMinimal = interval.scope == Interval.Scope.MINIMAL;
        preferences.consider(interval);
        int register = preferences.bestFree(interval, isMinimal || interval.spillCost >= preferences.costOfSaving());
        if (register == Operand.NO_REGISTER && !interval.isDeferred) {
            register = evictFor(interval);
        }
        if (register != Operand.NO_REGISTER) {
            occupancy.assign(interval, register);
        } else if (isMinimal) {
            for (Interval evicted : CrowdedInstruction.solve(interval, timeline, occupancy, preferences)) {
                queue.add(evicted);
            }
        } else if (!interval.isDeferred && interval.uses.length > 0) {
            interval.isDeferred = true;
            queue.add(interval);
        } else {
            divide(interval);
        }
    }

    /** Clears the register whose occupants weigh least, if they are all lighter than the interval. */
    private int evictFor(Interval interval) {
        int best = Operand.NO_REGISTER;
        float leastWeight = Float.POSITIVE_INFINITY;
        float limit = interval.weight / EVICTION_MARGIN;
        for (int register : preferences.order(interval.variable.registerClass)) {
            if (occupancy.findOccupants(interval, register, Math.min(limit, leastWeight), MOST_EVICTED, occupants)
                    && !occupants.isEmpty()) {
                float weight = 0;
                for (Interval occupant : occupants) {
                    weight += occupant.weight;
                }
                if (weight < leastWeight) {
                    leastWeight = weight;
                    best = register;
                }
            }
        }
        if (best != Operand.NO_REGISTER) {
            occupancy.findOccupants(interval, best, limit, MOST_EVICTED, occupants);
            for (Interval occupant : occupants) {
                occupancy.release(occupant);
                queue.add(occupant);
            }
        }
        return best;
    }

    private void divide(Interval interval) {
        if (interval.uses.length == 0 || interval.generation >= MOST_GENERATIONS) {
            spill(interval);
            return;
        }
        if (interval.scope == Interval.Scope.GLOBAL && divideByRegions(interval)) {
            return;
        }
        Interval[] pieces = blockSplitter.split(interval).divide(interval);
        spill(pieces[Cuts.REST]);
        for (int piece = Cuts.REST + 1; piece < pieces.length; piece++) {
            pieces[piece].scope = Interval.Scope.LOCAL;
            submit(pieces[piece]);
        }
    }

    private boolean divideByRegions(Interval interval) {
        if (!optimizes
                || interval.generation >= MOST_REGION_GENERATIONS
                || timeline.blockAt(interval.from()) == timeline.blockAt(interval.to() - 1)) {
            return false;
        }
        if (regionSplitter == null) {
            regionSplitter = new RegionSplitter(timeline, occupancy, preferences);
        }
        RegionSplitter.Plan plan = regionSplitter.plan(interval);
        if (plan == null) {
            return false;
        }
        Interval[] pieces = plan.cuts().divide(interval);
        for (int piece = Cuts.REST + 1; piece < pieces.length; piece++) {
            if (plan.register() == Operand.NO_REGISTER || pieces[piece].isEmpty()) {
                submit(pieces[piece]);
            } else {
                intervals.add(pieces[piece]);
                occupancy.assign(pieces[piece], plan.register());
            }
        }
        submit(pieces[Cuts.REST]);
        return true;
    }
}
