package dev.lathe.regalloc;

import dev.lathe.support.Sorting;
import java.util.Arrays;
import java.util.List;

/** Where a variable that was split is at each position. */
final class Whereabouts {
    private final int home;
    private final int[] starts;
    private final int[] ends;
    private final int[] registers;

    Whereabouts(Variable variable) {
        home = Location.homeOf(variable);
        List<Interval> pieces = variable.pieces == null ? List.of() : variable.pieces;
        int count = 0;
        for (Interval piece : pieces) {
            count += piece.ranges.length / 2;
        }
        long[] sorted = new long[count];
        ends = new int[count];
        for (Interval piece : pieces) {
            for (int range = 0; range < piece.ranges.length; range += 2) {
                sorted[--count] = (long) piece.ranges[range] << Integer.SIZE | piece.register;
                ends[count] = piece.ranges[range + 1];
            }
        }
        // The ranges do not overlap, so their starts and their ends sort alike.
        Sorting.sort(sorted);
        Sorting.sort(ends, ends.length);
        starts = new int[sorted.length];
        registers = new int[sorted.length];
        for (int stay = 0; stay < sorted.length; stay++) {
            starts[stay] = (int) (sorted[stay] >> Integer.SIZE);
            registers[stay] = (int) sorted[stay];
        }
    }

    /** The number of ranges for which the variable is in a register. */
    int stayCount() {
        return starts.length;
    }

    int start(int stay) {
        return starts[stay];
    }

    int end(int stay) {
        return ends[stay];
    }

    int register(int stay) {
        return registers[stay];
    }

    int at(int position) {
        int found = Arrays.binarySearch(starts, position);
        int stay = found >= 0 ? found : -found - 2;
        return stay >= 0 && position < ends[stay] ? registers[stay] : home;
    }
}
