package dev.lathe.regalloc;

import dev.lathe.mir.Operand;
import java.util.ArrayList;
import java.util.List;

/**
 * Once all registers are known, moves intervals to those that would save them moves. One that is in the way is moved too,
 * if another register is free for it and the two together gain.
 */
final class Recoloring {
    private static final int MOST_DISPLACED = 3;
    /** Larger intervals are not displaced, so that each attempt stays cheap. */
    private static final int MOST_USES = 64;

    private final Occupancy occupancy;
    private final Preferences preferences;
    private final List<Interval> displaced = new ArrayList<>();
    private final int[] oldRegisters = new int[MOST_DISPLACED];

    private Recoloring(Occupancy occupancy, Preferences preferences) {
        this.occupancy = occupancy;
        this.preferences = preferences;
    }

    static void run(List<Interval> intervals, Occupancy occupancy, Preferences preferences) {
        Recoloring recoloring = new Recoloring(occupancy, preferences);
        for (Interval interval : intervals) {
            if (interval.register != Operand.NO_REGISTER) {
                recoloring.improve(interval);
            }
        }
    }

    private void improve(Interval interval) {
        preferences.consider(interval);
        for (int rank = 0; rank < preferences.favouriteCount(); rank++) {
            int register = preferences.favourite(rank);
            float gain = preferences.saving(register) - preferences.saving(interval.register);
            if (gain <= 0) {
                return;
            }
            if (findDisplaced(interval, register)) {
                move(interval, register, gain);
                return;
            }
        }
    }

    private boolean findDisplaced(Interval interval, int register) {
        if (!occupancy.findOccupants(interval, register, Float.POSITIVE_INFINITY, MOST_DISPLACED, displaced)) {
            return false;
        }
        displaced.remove(interval);
        for (Interval other : displaced) {
            if (other.uses.length > MOST_USES || other.ranges.length > MOST_USES) {
                return false;
            }
        }
        return true;
    }

    private void move(Interval interval, int register, float ownGain) {
        int oldRegister = interval.register;
        float gain = ownGain;
        for (int index = 0; index < displaced.size(); index++) {
            Interval other = displaced.get(index);
            oldRegisters[index] = other.register;
            preferences.consider(other);
            gain -= preferences.saving(other.register);
        }
        for (Interval other : displaced) {
            occupancy.release(other);
        }
        occupancy.release(interval);
        occupancy.assign(interval, register);
        int placed = 0;
        for (; placed < displaced.size(); placed++) {
            Interval other = displaced.get(placed);
            preferences.consider(other);
            int free = preferences.bestFree(other, false);
            if (free == Operand.NO_REGISTER) {
                break;
            }
            gain += preferences.saving(free);
            occupancy.assign(other, free);
        }
        if (placed < displaced.size() || gain <= 0) {
            undo(interval, oldRegister, placed);
        }
    }

    private void undo(Interval interval, int oldRegister, int placed) {
        occupancy.release(interval);
        for (int index = 0; index < placed; index++) {
            occupancy.release(displaced.get(index));
        }
        occupancy.assign(interval, oldRegister);
        for (int index = 0; index < displaced.size(); index++) {
            occupancy.assign(displaced.get(index), oldRegisters[index]);
        }
    }
}
