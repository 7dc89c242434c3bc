package dev.lathe.regalloc;

import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.support.Sorting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Gives a slot to each variable that is ever at home and has no recipe. Variables of one size share a slot if one's life
 * ends before the other's starts.
 */
final class SpillSlots {
    /** More would make the frame realign the stack, which is decided before allocation. */
    private static final int MOST_ALIGNMENT = 16;

    private SpillSlots() {}

    /** Not every register can be stored a byte or two at a time. */
    static int sizeFor(int bytes) {
        return 1 << Bits.ceilingLog2(Math.max(bytes, Integer.BYTES));
    }

    static FrameObject create(Frame frame, int bytes) {
        return frame.create(FrameObject.Kind.SPILL, bytes, Math.min(bytes, MOST_ALIGNMENT));
    }

    static void assign(Frame frame, List<Variable> variables) {
        List<Variable> spilled = new ArrayList<>();
        for (Variable variable : variables) {
            if (variable.recipe == null && (variable.stackUses != null || (variable.isSplit && isEverHome(variable)))) {
                spilled.add(variable);
            }
        }
        long[] starts = new long[spilled.size()];
        long[] ends = new long[spilled.size()];
        for (int index = 0; index < starts.length; index++) {
            Variable variable = spilled.get(index);
            starts[index] = (long) variable.from(0) << Integer.SIZE | index;
            ends[index] = (long) variable.to(variable.segmentCount() - 1) << Integer.SIZE | index;
        }
        Sorting.sort(starts);
        Sorting.sort(ends);
        IntList[] freeBySize = new IntList[Integer.SIZE];
        int ended = frame.needs(Frame.Need.RETURNS_TWICE) ? ends.length : 0;
        for (long start : starts) {
            for (; ended < ends.length && ends[ended] >> Integer.SIZE <= start >> Integer.SIZE; ended++) {
                Variable variable = spilled.get((int) ends[ended]);
                freeSlots(freeBySize, variable)
                        .add(Objects.requireNonNull(variable.slot).id());
            }
            Variable variable = spilled.get((int) start);
            IntList free = freeSlots(freeBySize, variable);
            variable.slot = free.isEmpty()
                    ? create(frame, variable.slotBytes())
                    : frame.objects().get(free.removeLast());
        }
    }

    private static IntList freeSlots(IntList[] freeBySize, Variable variable) {
        int size = Bits.ceilingLog2(variable.slotBytes());
        if (freeBySize[size] == null) {
            freeBySize[size] = new IntList();
        }
        return freeBySize[size];
    }

    private static boolean isEverHome(Variable variable) {
        int uncovered = 0;
        for (int segment = 0; segment < variable.segmentCount(); segment++) {
            uncovered += variable.to(segment) - variable.from(segment);
        }
        for (int index = 0; variable.pieces != null && index < variable.pieces.size(); index++) {
            uncovered -= variable.pieces.get(index).length;
        }
        return uncovered > 0;
    }
}
