package dev.lathe.regalloc;

import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who holds each register unit at each position: a fixed operand or a clobber, an interval, or nobody.
 *
 * <p>A unit has one bit for each position, so a question about a short interval reads a word or two, however large the
 * function is. Beside each word hangs the list of the intervals that have bits in it.
 */
final class Occupancy {
    static final int NO_CONFLICT = -1;

    private static final int WORD_SHIFT = 6;
    /** Up to this many, looking at every word is as fast as skipping the empty ones. */
    private static final int FEW_WORDS = 256;

    private static final class Claim {
        final Interval interval;
        long bits;

        @Nullable
        Claim next;

        Claim(Interval interval, @Nullable Claim next) {
            this.interval = interval;
            this.next = next;
        }
    }

    private final RegisterFile file;
    private final int words;
    private final long[] fixed;
    private final long[] taken;
    private final @Nullable Claim[] claims;
    /** One bit for each word that is not empty, so that a long free stretch is crossed quickly. */
    private final BitSet[] usedWords;

    private final boolean[] reserved;
    /** The units that the function would have to save before it could use them. */
    private final boolean[] unsaved;

    private RegisterSet lastSet = RegisterSet.EMPTY;
    private int[] unitsOfLastSet = {};

    Occupancy(RegisterFile file, Timeline timeline, RegisterSet reservedRegisters, RegisterSet calleeSaved) {
        this.file = file;
        words = (timeline.limit() >> WORD_SHIFT) + 1;
        fixed = new long[file.unitCount() * words];
        taken = new long[fixed.length];
        claims = new Claim[fixed.length];
        usedWords = new BitSet[words > FEW_WORDS ? file.unitCount() : 0];
        for (int unit = 0; unit < usedWords.length; unit++) {
            usedWords[unit] = new BitSet(words);
        }
        reserved = new boolean[file.unitCount()];
        unsaved = new boolean[file.unitCount()];
        for (int unit : unitsOf(reservedRegisters)) {
            reserved[unit] = true;
        }
        for (int unit : unitsOf(calleeSaved)) {
            unsaved[unit] = true;
        }
    }

    private int[] unitsOf(RegisterSet set) {
        if (!set.equals(lastSet)) {
            IntList units = new IntList(file.unitCount());
            for (int register = set.next(0); register >= 0; register = set.next(register + 1)) {
                for (int unit : file.units(register)) {
                    units.add(unit);
                }
            }
            unitsOfLastSet = units.toArray();
        }
        lastSet = set;
        return unitsOfLastSet;
    }

    boolean isReserved(int register) {
        return hasAny(reserved, register);
    }

    /** Whether a first use of the register would add a save to the prologue. */
    boolean isUnsaved(int register) {
        return hasAny(unsaved, register);
    }

    private boolean hasAny(boolean[] units, int register) {
        for (int unit : file.units(register)) {
            if (units[unit]) {
                return true;
            }
        }
        return false;
    }

    /** Keeps intervals out of a register for positions of one instruction. */
    void reserve(int register, int from, int to) {
        reserveUnits(file.units(register), from, to);
    }

    void reserveAll(RegisterSet registers, int from, int to) {
        if (!registers.isEmpty()) {
            reserveUnits(unitsOf(registers), from, to);
        }
    }

    private void reserveUnits(int[] units, int from, int to) {
        int word = from >> WORD_SHIFT;
        long bits = bits(word, from, to);
        for (int unit : units) {
            fixed[unit * words + word] |= bits;
            unsaved[unit] = false;
            noteUse(unit, word);
        }
    }

    private void noteUse(int unit, int word) {
        if (usedWords.length > 0) {
            usedWords[unit].set(word, (fixed[unit * words + word] | taken[unit * words + word]) != 0);
        }
    }

    /** The next word after this one that may hold something. */
    private int nextWord(int unit, int word, int to) {
        if (usedWords.length == 0 || (word + 1) << WORD_SHIFT >= to) {
            return word + 1;
        }
        int next = usedWords[unit].nextSetBit(word + 1);
        return next < 0 ? words : next;
    }

    boolean isFixed(int register, int position) {
        for (int unit : file.units(register)) {
            if ((fixed[unit * words + (position >> WORD_SHIFT)] & 1L << position) != 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether anything holds the register at some of the positions, which belong to one instruction. */
    boolean isBusy(int register, int from, int to) {
        int word = from >> WORD_SHIFT;
        for (int unit : file.units(register)) {
            int index = unit * words + word;
            if (((fixed[index] | taken[index]) & bits(word, from, to)) != 0) {
                return true;
            }
        }
        return false;
    }

    /** The bits of a word that stand for a range which touches it. */
    private static long bits(int word, int from, int to) {
        long low = from >> WORD_SHIFT == word ? -1L << from : -1L;
        return (to - 1) >> WORD_SHIFT == word ? low & -1L >>> -to : low;
    }

    /** Those of the bits that are fixed for something else than a copy of the variable. */
    private long fixedAgainst(Variable variable, int register, int index, int word, long bits) {
        long conflicts = fixed[index] & bits;
        for (long rest = variable.fixedCopies == null ? 0 : conflicts; rest != 0; rest &= rest - 1) {
            if (variable.hasFixedCopy((word << WORD_SHIFT) + Long.numberOfTrailingZeros(rest), register)) {
                conflicts &= ~Long.lowestOneBit(rest);
            }
        }
        return conflicts;
    }

    boolean isFree(Interval interval, int register) {
        return !conflicts(interval, register, true);
    }

    boolean hasFixedConflict(Interval interval, int register) {
        return conflicts(interval, register, false);
    }

    private boolean conflicts(Interval interval, int register, boolean withIntervals) {
        int[] ranges = interval.ranges;
        for (int range = 0; range < ranges.length; range += 2) {
            if (conflicts(interval.variable, register, ranges[range], ranges[range + 1], withIntervals)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the variable could not have the register at some position of a range. */
    boolean isTaken(Variable variable, int register, int from, int to) {
        return conflicts(variable, register, from, to, true);
    }

    private boolean conflicts(Variable variable, int register, int from, int to, boolean withIntervals) {
        int lastWord = (to - 1) >> WORD_SHIFT;
        for (int unit : file.units(register)) {
            long bits = -1L << from;
            for (int word = from >> WORD_SHIFT; word <= lastWord; bits = -1L) {
                int index = unit * words + word;
                bits &= word == lastWord ? -1L >>> -to : -1L;
                if ((withIntervals && (taken[index] & bits) != 0)
                        || ((fixed[index] & bits) != 0 && fixedAgainst(variable, register, index, word, bits) != 0)) {
                    return true;
                }
                word = word == lastWord ? word + 1 : nextWord(unit, word, to);
            }
        }
        return false;
    }

    /** The first position of a range at which the variable could not have the register, or {@link #NO_CONFLICT}. */
    int firstConflict(Variable variable, int register, int from, int to, boolean withIntervals) {
        for (int word = from >> WORD_SHIFT; word << WORD_SHIFT < to; word = nextWordOfAny(register, word, to)) {
            long conflicts = conflictsIn(variable, register, word, bits(word, from, to), withIntervals);
            if (conflicts != 0) {
                return (word << WORD_SHIFT) + Long.numberOfTrailingZeros(conflicts);
            }
        }
        return NO_CONFLICT;
    }

    int lastConflict(Variable variable, int register, int from, int to, boolean withIntervals) {
        for (int word = (to - 1) >> WORD_SHIFT; word >= from >> WORD_SHIFT; word--) {
            long conflicts = conflictsIn(variable, register, word, bits(word, from, to), withIntervals);
            if (conflicts != 0) {
                return (word << WORD_SHIFT) + Long.SIZE - 1 - Long.numberOfLeadingZeros(conflicts);
            }
        }
        return NO_CONFLICT;
    }

    private int nextWordOfAny(int register, int word, int to) {
        int next = words;
        for (int unit : file.units(register)) {
            next = Math.min(next, nextWord(unit, word, to));
        }
        return next;
    }

    private long conflictsIn(Variable variable, int register, int word, long bits, boolean withIntervals) {
        long conflicts = 0;
        for (int unit : file.units(register)) {
            int index = unit * words + word;
            conflicts |=
                    fixedAgainst(variable, register, index, word, bits) | (withIntervals ? taken[index] & bits : 0);
        }
        return conflicts;
    }

    /**
     * Lists the intervals that keep another out of a register. Gives up, with false, at a fixed conflict, at an occupant
     * that weighs {@code weight} or more, and when there are more than {@code most}.
     */
    boolean findOccupants(Interval interval, int register, float weight, int most, List<Interval> occupants) {
        occupants.clear();
        int[] ranges = interval.ranges;
        for (int range = 0; range < ranges.length; range += 2) {
            if (!addOccupants(interval.variable, register, ranges[range], ranges[range + 1], weight, most, occupants)) {
                return false;
            }
        }
        return true;
    }

    /** As {@link #findOccupants}, for one range. */
    boolean addOccupants(
            Variable variable, int register, int from, int to, float weight, int most, List<Interval> occupants) {
        for (int unit : file.units(register)) {
            for (int word = from >> WORD_SHIFT;
                    word << WORD_SHIFT < to;
                    word = nextWord(unit, lastWordLike(unit, word), to)) {
                int index = unit * words + word;
                long bits = bits(word, from, to);
                if (fixedAgainst(variable, register, index, word, bits) != 0) {
                    return false;
                }
                for (Claim claim = claims[index]; claim != null; claim = claim.next) {
                    if ((claim.bits & bits) != 0 && !occupants.contains(claim.interval)) {
                        if (claim.interval.weight >= weight || occupants.size() == most) {
                            return false;
                        }
                        occupants.add(claim.interval);
                    }
                }
            }
        }
        return true;
    }

    /** Where one interval fills a word and no fixed use can hide under it, the last word that it goes on to fill. */
    private int lastWordLike(int unit, int word) {
        Claim claim = claims[unit * words + word];
        if (claim == null || claim.bits != -1L || claim.interval.variable.fixedCopies != null) {
            return word;
        }
        return (claim.interval.endOfRangeAt(word << WORD_SHIFT) >> WORD_SHIFT) - 1;
    }

    /** Every interval that holds a register during the instruction at a position. */
    List<Interval> occupantsAt(int position) {
        int word = position >> WORD_SHIFT;
        long bits = bits(word, position, position + Timeline.STEP);
        List<Interval> occupants = new ArrayList<>();
        for (int unit = 0; unit < file.unitCount(); unit++) {
            for (Claim claim = claims[unit * words + word]; claim != null; claim = claim.next) {
                if ((claim.bits & bits) != 0 && !occupants.contains(claim.interval)) {
                    occupants.add(claim.interval);
                }
            }
        }
        return occupants;
    }

    void assign(Interval interval, int register) {
        interval.register = register;
        interval.variable.lastRegister = register;
        int[] ranges = interval.ranges;
        for (int unit : file.units(register)) {
            unsaved[unit] = false;
            for (int range = 0; range < ranges.length; range += 2) {
                for (int word = ranges[range] >> WORD_SHIFT; word << WORD_SHIFT < ranges[range + 1]; word++) {
                    int index = unit * words + word;
                    Claim claim = claims[index];
                    if (claim == null || claim.interval != interval) {
                        claim = new Claim(interval, claim);
                        claims[index] = claim;
                    }
                    claim.bits |= bits(word, ranges[range], ranges[range + 1]);
                    taken[index] |= claim.bits;
                    noteUse(unit, word);
                }
            }
        }
    }

    void release(Interval interval) {
        int[] ranges = interval.ranges;
        for (int unit : file.units(interval.register)) {
            for (int range = 0; range < ranges.length; range += 2) {
                for (int word = ranges[range] >> WORD_SHIFT; word << WORD_SHIFT < ranges[range + 1]; word++) {
                    unlink(unit * words + word, interval);
                    noteUse(unit, word);
                }
            }
        }
        interval.register = Operand.NO_REGISTER;
    }

    private void unlink(int index, Interval interval) {
        Claim previous = null;
        for (Claim claim = claims[index]; claim != null; claim = claim.next) {
            if (claim.interval == interval) {
                taken[index] &= ~claim.bits;
                if (previous == null) {
                    claims[index] = claim.next;
                } else {
                    previous.next = claim.next;
                }
                return;
            }
            previous = claim;
        }
    }
}
