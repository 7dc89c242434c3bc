package dev.lathe.regalloc;

import dev.lathe.mir.Operand;
import dev.lathe.support.IntList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the regions of the control-flow graph in which an interval should have a register.
 *
 * <p>At each {@linkplain Junctions junction} the variable is either in the register or at home. Being in the register
 * next to a use saves a load or a store; changing within a block costs one; and so does making way for whatever else holds
 * the register there. All is weighed by frequency, and a {@link MinimumCut} gives the best choice. This is how reloads
 * leave loops, and how a value stays in a caller-saved register except on the cold paths that call.
 *
 * <p>The most promising registers are tried as they are occupied now. One more attempt ignores the occupants and pays rent for each position
 * instead: that cuts out the parts that are much denser than the whole, which can then evict others.
 */
final class RegionSplitter implements MinimumCut.Graph {
    /** Without a register, the pieces are dense parts that must still find one. */
    record Plan(Cuts cuts, int register) {}

    /** The rent, as a multiple of the interval's weight. */
    private static final float RENT = 3;

    /** Later pieces have had their chance to be cut by density. */
    private static final int RENTING_GENERATIONS = 2;

    /** A register that is taken in a block with uses is so much worse than one that is taken between them. */
    private static final int WEIGHT_OF_USES = 3;

    private static final int WORK_PER_POSITION = 100;
    private static final int LEAST_WORK = 200_000;

    private final Timeline timeline;
    private final Occupancy occupancy;
    private final Preferences preferences;
    private final Junctions junctions;
    private final Footprint footprint;
    private final MinimumCut cut;
    /** For each link, the last attempt that has priced it. */
    private final int[] attempts;
    /** For each junction, the piece of the best attempt that holds it. */
    private final int[] pieces;

    private final IntList chosen = new IntList();
    private long workLimit;
    private int attempt;

    private @Nullable Interval subject;
    /** What a store of an unchanged value costs, compared with a load: little, if one at the definition can do. */
    private float storeShare;

    private int register;
    private float rent;
    private int firstConflict;
    private int lastConflict;

    RegionSplitter(Timeline timeline, Occupancy occupancy, Preferences preferences) {
        this.timeline = timeline;
        this.occupancy = occupancy;
        this.preferences = preferences;
        junctions = new Junctions(timeline);
        footprint = new Footprint(timeline);
        cut = new MinimumCut(junctions.limit());
        attempts = new int[junctions.linkCount()];
        pieces = new int[junctions.limit()];
        workLimit = LEAST_WORK + (long) WORK_PER_POSITION * timeline.limit();
    }

    /** Null if no region is better than staying at home, or the function's share of work is used up. */
    @Nullable
    Plan plan(Interval interval) {
        if (cut.work() >= workLimit) {
            return null;
        }
        subject = interval;
        footprint.describe(interval);
        workLimit -= footprint.visits().size();
        storeShare = storeShare(interval);
        float scale = interval.variable.recipe == null ? 1 : Interval.RECIPE_DISCOUNT;
        int[] order = preferences.order(interval.variable.registerClass);
        int best = Operand.NO_REGISTER;
        float bestGain = 0;
        for (int candidate : mostPromising(order)) {
            float charge = (occupancy.isUnsaved(candidate) ? preferences.costOfSaving() : 0) / scale;
            float gain = attempt(candidate, 0, bestGain + charge);
            if (gain > 0) {
                bestGain = gain - charge;
                best = candidate;
            }
        }
        if (interval.generation < RENTING_GENERATIONS
                && order.length > 0
                && !occupancy.isUnsaved(order[order.length - 1])
                && attempt(order[order.length - 1], RENT * interval.weight / scale, bestGain) > 0) {
            return new Plan(cuts(), Operand.NO_REGISTER);
        }
        if (best == Operand.NO_REGISTER) {
            return null;
        }
        register = best;
        rent = 0;
        return new Plan(cuts(), best);
    }

    /** The one or two registers that are least in the way. Trying more gives no better code. */
    private int[] mostPromising(int[] order) {
        int best = Operand.NO_REGISTER;
        int second = Operand.NO_REGISTER;
        float least = Float.POSITIVE_INFINITY;
        float secondLeast = Float.POSITIVE_INFINITY;
        boolean wantsTwo = interval().generation == 0;
        boolean hasUnsaved = false;
        for (int candidate : order) {
            if (hasUnsaved && occupancy.isUnsaved(candidate)) {
                continue;
            }
            hasUnsaved |= occupancy.isUnsaved(candidate);
            float obstruction = obstruction(candidate, wantsTwo ? secondLeast : least);
            if (obstruction < least || best == Operand.NO_REGISTER) {
                second = best;
                secondLeast = least;
                best = candidate;
                least = obstruction;
            } else if (obstruction < secondLeast) {
                second = candidate;
                secondLeast = obstruction;
            }
        }
        if (wantsTwo && second != Operand.NO_REGISTER && secondLeast != least) {
            return new int[] {best, second};
        }
        return best == Operand.NO_REGISTER ? new int[0] : new int[] {best};
    }

    /** How often control passes where the register is taken, judged by the most frequent blocks, until it is too often. */
    private float obstruction(int candidate, float enough) {
        Variable variable = interval().variable;
        List<Footprint.Visit> sample = footprint.sample();
        float total = 0;
        for (int index = 0, count = sample.size(); index < count && total < enough; index++) {
            Footprint.Visit visit = sample.get(index);
            if (occupancy.isTaken(variable, candidate, visit.from, visit.to)) {
                total += timeline.cost(visit.block) * (visit.firstUse < visit.endOfUses ? WEIGHT_OF_USES : 1);
            }
        }
        return total;
    }

    private static float storeShare(Interval interval) {
        if (interval.variable.recipe != null) {
            return 0;
        }
        float writes = 0;
        for (Use use : interval.uses) {
            writes += use.writes() ? use.cost : 0;
        }
        return Math.min(1, 2 * writes / interval.spillCost);
    }

    private Interval interval() {
        return Objects.requireNonNull(subject);
    }

    /** Gives the gain and remembers the choice, if it is better than {@code toBeat}. */
    private float attempt(int candidate, float rentPerPosition, float toBeat) {
        register = candidate;
        rent = rentPerPosition;
        attempt++;
        cut.clear();
        for (Footprint.Visit visit : footprint.visitsWithUses()) {
            attempts[visit.block] = attempt;
            price(visit);
        }
        float gain = cut.solve(this, toBeat, workLimit);
        if (gain > 0) {
            while (!chosen.isEmpty()) {
                pieces[chosen.removeLast()] = Cuts.REST;
            }
            cut.labelGroups(pieces, chosen);
        }
        return gain;
    }

    @Override
    public void expand(int junction) {
        for (int index = 0; index < junctions.degree(junction) && !cut.isForbidden(junction); index++) {
            int link = junctions.link(junction, index);
            if (attempts[link] == attempt) {
                continue;
            }
            attempts[link] = attempt;
            if (!junctions.isBlock(link)) {
                priceEdge(link);
                continue;
            }
            Footprint.Visit visit = footprint.visitOf(link);
            if (visit != null) {
                price(visit);
            }
        }
    }

    private void priceEdge(int link) {
        Footprint.Visit from = footprint.visitOf(junctions.fromBlock(link));
        Footprint.Visit to = footprint.visitOf(junctions.toBlock(link));
        if (from != null && to != null && from.isLiveOut && to.isLiveIn) {
            float cost = junctions.cost(link);
            cut.addArcs(junctions.entry(link), junctions.exit(link), storeShare * cost, cost);
        }
    }

    private void price(Footprint.Visit visit) {
        float halfRent = rent * (timeline.end(visit.block) - timeline.start(visit.block)) / 2;
        if (findConflicts(visit)) {
            if (visit.isLiveIn) {
                cut.addGain(junctions.entry(visit.block), visit.arrivalCost + gainBeforeConflict(visit) - halfRent);
            }
            if (visit.isLiveOut) {
                cut.addGain(junctions.exit(visit.block), visit.departureCost + gainAfterConflict(visit) - halfRent);
            }
        } else {
            priceClear(visit, halfRent);
        }
    }

    private void priceClear(Footprint.Visit visit, float halfRent) {
        float cost = timeline.cost(visit.block);
        boolean hasUses = visit.firstUse < visit.endOfUses;
        boolean writes = writes(visit.firstUse, visit.endOfUses);
        float reloads = hasUses ? cost * reloadsAfterCalls(visit) / (visit.isLiveIn && visit.isLiveOut ? 2 : 1) : 0;
        if (visit.isLiveIn) {
            float load = hasUses && interval().uses[visit.firstUse].reads() ? cost : 0;
            cut.addGain(junctions.entry(visit.block), visit.arrivalCost + load + reloads - halfRent);
        }
        if (visit.isLiveOut) {
            cut.addGain(junctions.exit(visit.block), visit.departureCost + (writes ? cost : 0) + reloads - halfRent);
        }
        if (visit.isLiveIn && visit.isLiveOut) {
            float store = writes ? 0 : storeShare * cost;
            cut.addArcs(junctions.entry(visit.block), junctions.exit(visit.block), store, hasUses ? 0 : cost);
        }
    }

    private int reloadsAfterCalls(Footprint.Visit visit) {
        Use[] uses = interval().uses;
        int reloads = 0;
        for (int use = visit.firstUse + 1; use < visit.endOfUses; use++) {
            reloads += uses[use].reads() && timeline.hasCallBetween(uses[use - 1].to, uses[use].from) ? 1 : 0;
        }
        return reloads;
    }

    private boolean writes(int firstUse, int endOfUses) {
        for (int use = firstUse; use < endOfUses; use++) {
            if (interval().uses[use].writes()) {
                return interval().variable.recipe == null;
            }
        }
        return false;
    }

    private float gainBeforeConflict(Footprint.Visit visit) {
        if (firstConflict < timeline.firstBoundary(visit.block)) {
            return Float.NEGATIVE_INFINITY;
        }
        int end = endOfUsesBeforeConflict(visit);
        float load = end > visit.firstUse && interval().uses[visit.firstUse].reads() ? 1 : 0;
        return timeline.cost(visit.block) * (load - (writes(visit.firstUse, end) ? 0 : storeShare));
    }

    private float gainAfterConflict(Footprint.Visit visit) {
        if (lastConflict >= timeline.lastBoundary(visit.block)) {
            return Float.NEGATIVE_INFINITY;
        }
        int first = firstUseAfterConflict(visit);
        float cost = timeline.cost(visit.block);
        return first == visit.endOfUses ? -cost : writes(first, visit.endOfUses) ? cost : 0;
    }

    private int endOfUsesBeforeConflict(Footprint.Visit visit) {
        int end = visit.firstUse;
        while (end < visit.endOfUses && Timeline.boundaryAtOrAfter(interval().uses[end].to) <= firstConflict) {
            end++;
        }
        return end;
    }

    private int firstUseAfterConflict(Footprint.Visit visit) {
        int first = visit.endOfUses;
        while (first > visit.firstUse && Timeline.boundaryAtOrBefore(interval().uses[first - 1].from) > lastConflict) {
            first--;
        }
        return first;
    }

    /** Finds where in the block the interval cannot have the register, and tells whether there is such a place. */
    private boolean findConflicts(Footprint.Visit visit) {
        Variable variable = interval().variable;
        int[] ranges = interval().ranges;
        int start = timeline.start(visit.block);
        int end = timeline.end(visit.block);
        firstConflict = Integer.MAX_VALUE;
        lastConflict = Occupancy.NO_CONFLICT;
        for (int range = visit.firstRange; range < ranges.length && ranges[range] < end; range += 2) {
            int from = Math.max(ranges[range], start);
            int to = Math.min(ranges[range + 1], end);
            int first = occupancy.firstConflict(variable, register, from, to, rent == 0);
            if (first != Occupancy.NO_CONFLICT) {
                firstConflict = Math.min(firstConflict, first);
                lastConflict = occupancy.lastConflict(variable, register, first, to, rent == 0);
            }
        }
        return lastConflict != Occupancy.NO_CONFLICT;
    }

    private Cuts cuts() {
        Cuts cuts = new Cuts();
        for (Footprint.Visit visit : footprint.visits()) {
            int entering = visit.isLiveIn ? pieces[junctions.entry(visit.block)] : Cuts.REST;
            int leaving = visit.isLiveOut ? pieces[junctions.exit(visit.block)] : Cuts.REST;
            if (entering != Cuts.REST || leaving != Cuts.REST) {
                cutBlock(visit, entering, leaving, cuts);
            }
        }
        return cuts;
    }

    /** The piece that enters a block keeps the uses up to the first conflict; the one that leaves, those after the last. */
    private void cutBlock(Footprint.Visit visit, int entering, int leaving, Cuts cuts) {
        int block = visit.block;
        if (!findConflicts(visit) && (entering == leaving || !visit.isLiveIn || !visit.isLiveOut)) {
            cuts.add(timeline.start(block), timeline.end(block), Math.max(entering, leaving));
            return;
        }
        Use[] uses = interval().uses;
        int given = timeline.firstBoundary(block);
        if (entering != Cuts.REST) {
            for (int use = endOfUsesBeforeConflict(visit) - 1; use >= visit.firstUse; use--) {
                given = Math.max(given, Timeline.boundaryAtOrAfter(uses[use].to));
            }
            given = Math.min(given, timeline.lastBoundary(block));
            cuts.add(timeline.start(block), given, entering);
        }
        int first = firstUseAfterConflict(visit);
        int taken =
                first < visit.endOfUses ? Timeline.boundaryAtOrBefore(uses[first].from) : timeline.lastBoundary(block);
        cuts.add(Math.max(given, taken), timeline.end(block), leaving);
    }
}
