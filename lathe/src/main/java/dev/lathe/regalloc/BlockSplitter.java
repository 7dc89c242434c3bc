package dev.lathe.regalloc;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Cuts runs of uses out of an interval, each within a block, so that one reload can serve several uses. What lies between
 * the runs stays at home.
 *
 * <p>An interval is first cut into one run for each block. A run that still finds no register is cut where the most
 * promising register is held by something heavier, as by a call.
 */
final class BlockSplitter {
    private final Timeline timeline;
    private final Occupancy occupancy;
    private final Preferences preferences;
    private final List<Interval> occupants = new ArrayList<>();

    BlockSplitter(Timeline timeline, Occupancy occupancy, Preferences preferences) {
        this.timeline = timeline;
        this.occupancy = occupancy;
        this.preferences = preferences;
    }

    Cuts split(Interval interval) {
        Use[] uses = interval.uses;
        BitSet breaks = interval.scope == Interval.Scope.LOCAL ? breaksWithinRun(interval) : breaksBetweenBlocks(uses);
        Cuts cuts = new Cuts();
        int first = 0;
        for (int end = breaks.nextSetBit(1); end >= 0; end = breaks.nextSetBit(end + 1)) {
            addRun(uses, first, end, cuts);
            first = end;
        }
        addRun(uses, first, uses.length, cuts);
        return cuts;
    }

    /** A break is the index of a use that starts a new run. */
    private BitSet breaksBetweenBlocks(Use[] uses) {
        BitSet breaks = new BitSet();
        for (int index = 1; index < uses.length; index++) {
            breaks.set(index, timeline.blockAt(uses[index - 1].from) != timeline.blockAt(uses[index].from));
        }
        return breaks;
    }

    private BitSet breaksWithinRun(Interval interval) {
        int[] gapStarts = gapStarts(interval.uses);
        BitSet best = null;
        for (int register : preferences.order(interval.variable.registerClass)) {
            boolean isOnOffer = !occupancy.isUnsaved(register) || interval.spillCost >= preferences.costOfSaving();
            BitSet breaks = isOnOffer ? blockedGaps(interval, gapStarts, register) : null;
            if (breaks != null && (best == null || breaks.cardinality() < best.cardinality())) {
                best = breaks;
            }
        }
        return best == null || best.isEmpty() ? longGaps(interval.uses, gapStarts) : best;
    }

    /** For each use, the position up to which those before it reach. */
    private static int[] gapStarts(Use[] uses) {
        int[] starts = new int[uses.length];
        for (int index = 1; index < uses.length; index++) {
            starts[index] = Math.max(starts[index - 1], uses[index - 1].to);
        }
        return starts;
    }

    private BitSet blockedGaps(Interval interval, int[] gapStarts, int register) {
        BitSet breaks = new BitSet();
        Use[] uses = interval.uses;
        for (int index = 1; index < uses.length; index++) {
            if (gapStarts[index] > uses[index].from) {
                continue;
            }
            int from = uses[index - 1].from;
            int to = uses[index].to;
            float weight = Interval.weigh(2 * interval.spillCost / uses.length, to - from) / Assigner.EVICTION_MARGIN;
            occupants.clear();
            boolean isPassable = uses[index].reads()
                    && occupancy.addOccupants(
                            interval.variable, register, from, to, weight, Assigner.MOST_EVICTED, occupants);
            breaks.set(index, !isPassable);
        }
        return breaks;
    }

    /** The gaps of at least average length. Without them the runs are denser, and can evict more. */
    private static BitSet longGaps(Use[] uses, int[] gapStarts) {
        long total = 0;
        for (int index = 1; index < uses.length; index++) {
            total += uses[index].from - gapStarts[index];
        }
        BitSet breaks = new BitSet();
        for (int index = 1; index < uses.length; index++) {
            long gap = (long) uses[index].from - gapStarts[index];
            breaks.set(index, gap >= 0 && gap * (uses.length - 1) >= total);
        }
        return breaks;
    }

    /** Transfers at the ends of a run can as well use the home, and those on edges are not in the block. */
    private void addRun(Use[] uses, int start, int limit, Cuts cuts) {
        int block = timeline.blockAt(uses[start].from);
        int first = start;
        int end = limit;
        while (first < end && (uses[first].kind == Use.Kind.SOURCE || uses[first].from == timeline.start(block))) {
            first++;
        }
        while (first < end && (isLoneDestination(uses[end - 1]) || uses[end - 1].from == timeline.end(block) - 1)) {
            end--;
        }
        if (end - first >= 2) {
            int to = 0;
            for (int index = first; index < end; index++) {
                to = Math.max(to, uses[index].to);
            }
            cuts.addPiece(uses[first].from, to);
        }
    }

    /** The destinations that fill a tuple belong to its definition. */
    private static boolean isLoneDestination(Use use) {
        return use.kind == Use.Kind.DESTINATION && use.part == 0;
    }
}
