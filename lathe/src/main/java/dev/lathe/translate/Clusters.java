package dev.lathe.translate;

import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Gathers the cases of a switch into groups, each of which one range check and one technique can dispatch. */
final class Clusters {
    private static final int FEWEST_FOR_TABLE = 4;
    /** A table may have this many entries for each that is a case. */
    private static final int SPARSENESS = 10;

    private static final int LARGEST_TABLE = 1 << 20;
    /** How many ranges past the last dense point are tried, in the hope that the cases get dense again. */
    private static final int LOOKAHEAD = 32;
    /** By the number of targets, how many comparisons bit tests must replace to be a gain. */
    private static final int[] FEWEST_COMPARISONS_FOR_BITS = {0, 3, 5, 6};

    /** The values from {@code low} to {@code high} all lead to one successor, with the probability {@code share}. */
    record Range(long low, long high, int target, float share) implements Comparable<Range> {
        @Override
        public int compareTo(Range other) {
            return Long.compare(low, other.low);
        }
    }

    enum Kind {
        RANGE,
        BITS,
        TABLE
    }

    /** {@code isLowest} tells that the switch has no case below it. */
    record Cluster(Kind kind, List<Range> ranges, float share, boolean isLowest) {
        long low() {
            return ranges.getFirst().low();
        }

        long high() {
            return ranges.getLast().high();
        }
    }

    private Clusters() {}

    /** The clusters in ascending order. Each takes as many ranges as it can. */
    static List<Cluster> of(List<Range> cases, int wordBits, boolean mayUseTables) {
        List<Range> ranges = joinNeighbours(cases);
        List<Cluster> clusters = new ArrayList<>();
        int first = 0;
        while (first < ranges.size()) {
            int tableEnd = mayUseTables ? endOfTable(ranges, first) : first;
            int bitsEnd = endOfBits(ranges, first, wordBits);
            int end = Math.max(Math.max(tableEnd, bitsEnd), first + 1);
            Kind kind = end == bitsEnd ? Kind.BITS : Kind.TABLE;
            float share = 0;
            for (int index = first; index < end; index++) {
                share += ranges.get(index).share();
            }
            clusters.add(
                    new Cluster(end == first + 1 ? Kind.RANGE : kind, ranges.subList(first, end), share, first == 0));
            first = end;
        }
        return clusters;
    }

    private static List<Range> joinNeighbours(List<Range> cases) {
        Collections.sort(cases);
        List<Range> ranges = new ArrayList<>(cases.size());
        for (Range next : cases) {
            Range last = ranges.isEmpty() ? null : ranges.getLast();
            if (last != null && last.target() == next.target() && last.high() + 1 == next.low()) {
                ranges.set(
                        ranges.size() - 1,
                        new Range(last.low(), next.high(), last.target(), last.share() + next.share()));
            } else {
                ranges.add(next);
            }
        }
        return ranges;
    }

    private static int endOfTable(List<Range> ranges, int first) {
        long low = ranges.get(first).low();
        long cases = 0;
        int end = first;
        for (int index = first; index < ranges.size() && index < end + LOOKAHEAD; index++) {
            Range range = ranges.get(index);
            if (Long.compareUnsigned(range.high() - low, LARGEST_TABLE) >= 0) {
                break;
            }
            cases += range.high() - range.low() + 1;
            if (range.high() - low < cases * SPARSENESS) {
                end = index + 1;
            }
        }
        return end - first >= FEWEST_FOR_TABLE ? end : first;
    }

    private static int endOfBits(List<Range> ranges, int first, int wordBits) {
        long low = ranges.get(first).low();
        IntList targets = new IntList(FEWEST_COMPARISONS_FOR_BITS.length);
        int comparisons = 0;
        int end = first;
        for (int index = first; index < ranges.size(); index++) {
            Range range = ranges.get(index);
            if (!targets.contains(range.target())) {
                targets.add(range.target());
            }
            if (Long.compareUnsigned(range.high() - low, wordBits) >= 0
                    || targets.size() == FEWEST_COMPARISONS_FOR_BITS.length) {
                break;
            }
            comparisons += range.low() == range.high() ? 1 : 2;
            if (comparisons >= FEWEST_COMPARISONS_FOR_BITS[targets.size()]) {
                end = index + 1;
            }
        }
        return end;
    }
}
