package dev.lathe.regalloc;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An interval seen block by block. One instance describes one interval after another. */
final class Footprint {
    /** What the interval does in one block. */
    static final class Visit {
        int block;
        /** The index of the first of the interval's ranges that touches the block. */
        int firstRange;

        /** Its first position in the block, and the one after its last. */
        int from;

        int to;
        boolean isLiveIn;
        boolean isLiveOut;
        /** The indices of its uses here, without the transfers of the edges. */
        int firstUse;

        int endOfUses;
        /** What the transfers of the edges cost if it is at home there. */
        float arrivalCost;

        float departureCost;
    }

    private static final int SAMPLE_SIZE = 48;

    private final Timeline timeline;
    private final List<Visit> sample = new ArrayList<>();
    private final @Nullable Visit[] visitsByBlock;
    private final List<Visit> visits = new ArrayList<>();
    private final List<Visit> visitsWithUses = new ArrayList<>();

    Footprint(Timeline timeline) {
        this.timeline = timeline;
        visitsByBlock = new Visit[timeline.blockCount()];
    }

    /** In the order of the timeline. */
    List<Visit> visits() {
        return visits;
    }

    /** The most frequent visit of each of a few stretches. */
    List<Visit> sample() {
        if (visits.size() <= SAMPLE_SIZE) {
            return visits;
        }
        for (int stretch = sample.size(); stretch < SAMPLE_SIZE; stretch++) {
            int first = stretch * visits.size() / SAMPLE_SIZE;
            Visit best = visits.get(first);
            for (int index = first; index < (stretch + 1) * visits.size() / SAMPLE_SIZE; index++) {
                best = timeline.cost(visits.get(index).block) > timeline.cost(best.block) ? visits.get(index) : best;
            }
            sample.add(best);
        }
        return sample;
    }

    List<Visit> visitsWithUses() {
        return visitsWithUses;
    }

    @Nullable
    Visit visitOf(int block) {
        return visitsByBlock[block];
    }

    void describe(Interval interval) {
        for (Visit visit : visits) {
            visitsByBlock[visit.block] = null;
        }
        visits.clear();
        sample.clear();
        visitsWithUses.clear();
        int[] ranges = interval.ranges;
        for (int range = 0; range < ranges.length; range += 2) {
            int last = timeline.blockAt(ranges[range + 1] - 1);
            for (int block = timeline.blockAt(ranges[range]); block <= last; block++) {
                Visit visit = visit(block, range);
                visit.from = visit.to == 0 ? Math.max(ranges[range], timeline.start(block)) : visit.from;
                visit.to = Math.min(ranges[range + 1], timeline.end(block));
                visit.isLiveIn |= ranges[range] <= timeline.start(block);
                visit.isLiveOut |= ranges[range + 1] >= timeline.end(block);
            }
        }
        for (int use = 0; use < interval.uses.length; ) {
            Visit visit = Objects.requireNonNull(visitsByBlock[timeline.blockAt(interval.uses[use].from)]);
            use = takeUses(visit, interval.uses, use);
            visitsWithUses.add(visit);
        }
    }

    private Visit visit(int block, int range) {
        Visit visit = visitsByBlock[block];
        if (visit == null) {
            visit = new Visit();
            visit.block = block;
            visit.firstRange = range;
            visitsByBlock[block] = visit;
            visits.add(visit);
        }
        return visit;
    }

    private int takeUses(Visit visit, Use[] uses, int first) {
        int end = timeline.end(visit.block);
        int use = first;
        for (; use < uses.length && uses[use].from == timeline.start(visit.block); use++) {
            visit.arrivalCost += uses[use].cost;
        }
        visit.firstUse = use;
        while (use < uses.length && uses[use].from < end - 1) {
            use++;
        }
        visit.endOfUses = use;
        for (; use < uses.length && uses[use].from < end; use++) {
            visit.departureCost += uses[use].cost;
        }
        return use;
    }
}
