package dev.lathe.regalloc;

import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values that are never live at once, and so can share a register and a home. */
final class Variable {
    /** A segment is three numbers: its first position, the position after its last, and its value. */
    private static final int WIDTH = 3;

    private static final Use[] NO_USES = {};

    RegisterClass registerClass;
    /** The size of its widest value. */
    int bytes;
    /** The instruction that makes its only value again, if that is how it is kept at home. */
    @Nullable
    Instruction recipe;

    @Nullable
    FrameObject slot;
    /** The operands that must be its slot. */
    @Nullable
    List<Use> stackUses;
    /** Pairs of a position and a fixed register that holds its value there, in ascending order. */
    @Nullable
    IntList fixedCopies;
    /** The intervals that were given a register, if it was split. */
    @Nullable
    List<Interval> pieces;
    /** The register that one of its intervals got last. */
    int lastRegister;
    /** Whether it is anything but one interval in one register. */
    boolean isSplit;

    private int[] segments;
    private int segmentCount;
    private Use[] uses = NO_USES;
    private int useCount;
    private boolean hasUnsortedUses;

    /** Takes the array over. */
    Variable(RegisterClass registerClass, int bytes, int[] segments) {
        this.registerClass = registerClass;
        this.bytes = bytes;
        this.segments = segments;
        this.segmentCount = segments.length / WIDTH;
    }

    int slotBytes() {
        return SpillSlots.sizeFor(bytes);
    }

    int segmentCount() {
        return segmentCount;
    }

    int from(int segment) {
        return segments[segment * WIDTH];
    }

    int to(int segment) {
        return segments[segment * WIDTH + 1];
    }

    int value(int segment) {
        return segments[segment * WIDTH + 2];
    }

    void setTo(int segment, int position) {
        segments[segment * WIDTH + 1] = position;
    }

    /** The first segment that ends after a position, or the number of segments. */
    int segmentAfter(int position) {
        return search(position, segmentCount);
    }

    private int search(int position, int limit) {
        int low = 0;
        int high = limit;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (to(middle) <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The value that is live at a position, or {@link Operand#NO_REGISTER}. */
    int valueAt(int position) {
        int segment = segmentAfter(position);
        return segment < segmentCount && from(segment) <= position ? value(segment) : Operand.NO_REGISTER;
    }

    /** Takes time in proportion to the other's size. */
    boolean overlaps(Variable other) {
        for (int index = 0; index < other.segmentCount; index++) {
            int segment = segmentAfter(other.from(index));
            if (segment < segmentCount && from(segment) < other.to(index)) {
                return true;
            }
        }
        return false;
    }

    /** Takes over the segments of a variable that it does not overlap. */
    void absorb(Variable other) {
        int total = segmentCount + other.segmentCount;
        if (total * WIDTH > segments.length) {
            segments = Arrays.copyOf(segments, total * WIDTH * 2);
        }
        int unmoved = segmentCount;
        for (int index = other.segmentCount - 1; index >= 0; index--) {
            int place = search(other.from(index), unmoved);
            System.arraycopy(segments, place * WIDTH, segments, (place + index + 1) * WIDTH, (unmoved - place) * WIDTH);
            System.arraycopy(other.segments, index * WIDTH, segments, (place + index) * WIDTH, WIDTH);
            unmoved = place;
        }
        segmentCount = total;
        bytes = Math.max(bytes, other.bytes);
        recipe = null;
    }

    void addUse(Use use) {
        if (useCount == uses.length) {
            uses = usesIn(useCount * 2 + 2);
        }
        hasUnsortedUses |= useCount > 0 && uses[useCount - 1].from > use.from;
        uses[useCount++] = use;
    }

    /** {@code Arrays.copyOf} would make the array by reflection. */
    private Use[] usesIn(int capacity) {
        Use[] copy = new Use[capacity];
        for (int index = 0; index < useCount; index++) {
            copy[index] = uses[index];
        }
        return copy;
    }

    int useCount() {
        return useCount;
    }

    Use use(int index) {
        return uses[index];
    }

    void addPiece(Interval piece) {
        if (pieces == null) {
            pieces = new ArrayList<>();
        }
        pieces.add(piece);
    }

    void addStackUse(Use use) {
        if (stackUses == null) {
            stackUses = new ArrayList<>();
        }
        stackUses.add(use);
    }

    void addFixedCopy(int position, int register) {
        if (fixedCopies == null) {
            fixedCopies = new IntList();
        }
        fixedCopies.add(position);
        fixedCopies.add(register);
    }

    /** Whether the register is reserved at a position only to hold this variable's value. */
    boolean hasFixedCopy(int position, int register) {
        IntList copies = fixedCopies;
        if (copies == null) {
            return false;
        }
        int low = 0;
        int high = copies.size() / 2;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (copies.get(2 * middle) < position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        for (int index = 2 * low; index < copies.size() && copies.get(index) == position; index += 2) {
            if (copies.get(index + 1) == register) {
                return true;
            }
        }
        return false;
    }

    /** All of its life, except where an instruction is writing its slot. */
    Interval wholeInterval() {
        int[] ranges = new int[segmentCount * 2];
        int size = 0;
        for (int segment = 0; segment < segmentCount; segment++) {
            if (size > 0 && ranges[size - 1] == from(segment)) {
                size--;
            } else {
                ranges[size++] = from(segment);
            }
            ranges[size++] = to(segment);
        }
        if (hasUnsortedUses) {
            Arrays.sort(uses, 0, useCount);
        }
        Interval whole = new Interval(
                this,
                size == ranges.length ? ranges : Arrays.copyOf(ranges, size),
                useCount == uses.length ? uses : usesIn(useCount));
        if (stackUses == null) {
            return whole;
        }
        Cuts writes = new Cuts();
        for (Use use : stackUses) {
            if (use.kind == Use.Kind.WRITE) {
                writes.add(use.from, use.to, 1);
            }
        }
        return writes.divide(whole)[Cuts.REST];
    }
}
