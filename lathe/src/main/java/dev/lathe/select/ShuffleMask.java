package dev.lathe.select;

import dev.lathe.mir.Instruction;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where each lane of a shuffle's result comes from: a lane of the first operand, from {@link #length} on a lane of the
 * second, or {@link #ANY}. The operands have as many lanes as the result.
 */
public final class ShuffleMask {
    public static final int ANY = -1;

    private final int[] lanes;

    public ShuffleMask(int... lanes) {
        this.lanes = lanes;
    }

    public static ShuffleMask of(int length, IntUnaryOperator laneAt) {
        int[] lanes = new int[length];
        Arrays.setAll(lanes, laneAt);
        return new ShuffleMask(lanes);
    }

    /** The mask of a generic shuffle. */
    public static ShuffleMask of(Instruction shuffle) {
        return of(shuffle.type(0).lanes(), lane -> (int) shuffle.immediate(3 + lane));
    }

    public int length() {
        return lanes.length;
    }

    public int at(int position) {
        return lanes[position];
    }

    /** Whether a shuffle by {@code laneAt} would do. */
    public boolean matches(IntUnaryOperator laneAt) {
        for (int position = 0; position < lanes.length; position++) {
            if (lanes[position] != ANY && lanes[position] != laneAt.applyAsInt(position)) {
                return false;
            }
        }
        return true;
    }

    /** The first position that is not {@link #ANY}, or -1. */
    public int firstDefined() {
        for (int position = 0; position < lanes.length; position++) {
            if (lanes[position] != ANY) {
                return position;
            }
        }
        return -1;
    }

    public boolean usesOperand(int operand) {
        return only(operand).firstDefined() >= 0;
    }

    /** The lanes that come from one operand, as a mask for that operand alone. */
    public ShuffleMask only(int operand) {
        return map(lane -> lane / lanes.length == operand ? lane % lanes.length : ANY);
    }

    /** The same shuffle with the operands exchanged. */
    public ShuffleMask commuted() {
        return map(lane -> (lane + lanes.length) % (2 * lanes.length));
    }

    public ShuffleMask map(IntUnaryOperator change) {
        return of(lanes.length, position -> lanes[position] == ANY ? ANY : change.applyAsInt(lanes[position]));
    }

    /** Whether every lane stays at its position, in whichever operand. */
    public boolean isBlend() {
        return map(lane -> lane % lanes.length).matches(position -> position);
    }

    /** The positions that take the second operand, as bits. */
    public int blendBits() {
        int bits = 0;
        for (int position = 0; position < lanes.length; position++) {
            bits |= lanes[position] >= lanes.length ? 1 << position : 0;
        }
        return bits;
    }

    /** The same shuffle on lanes of twice the size, if they move in pairs. */
    public @Nullable ShuffleMask paired() {
        if (lanes.length == 1) {
            return null;
        }
        ShuffleMask pairs =
                of(lanes.length / 2, pair -> Math.floorDiv(Math.max(lanes[2 * pair], lanes[2 * pair + 1]), 2));
        return matches(position -> 2 * pairs.at(position / 2) + position % 2) ? pairs : null;
    }

    /** The same shuffle with each lane cut into parts, so that there are {@code length} in all. */
    public ShuffleMask refinedTo(int length) {
        int factor = length / lanes.length;
        return of(
                length,
                position ->
                        lanes[position / factor] == ANY ? ANY : lanes[position / factor] * factor + position % factor);
    }

    /** The mask for one half, if the shuffle does the same in both halves and moves nothing between them. */
    public @Nullable ShuffleMask repeatedInHalves() {
        int half = lanes.length / 2;
        ShuffleMask local = map(lane -> lane % half + lane / lanes.length * half);
        ShuffleMask merged = of(half, position -> Math.max(local.at(position), local.at(position + half)));
        return staysInHalves() && local.matches(position -> merged.at(position % half)) ? merged : null;
    }

    public boolean staysInHalves() {
        int half = lanes.length / 2;
        return map(lane -> lane % lanes.length / half).matches(position -> position / half);
    }

    /** The four lanes from {@code start}, in two bits each. */
    public int twoBitFields(int start) {
        int bits = 0;
        for (int position = 0; position < 4; position++) {
            int lane = lanes[start + position];
            bits |= ((lane == ANY ? position : lane) & 3) << (2 * position);
        }
        return bits;
    }
}
