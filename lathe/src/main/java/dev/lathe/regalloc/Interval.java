package dev.lathe.regalloc;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Property;
import java.util.Arrays;

/** A part of a variable's life that gets one register, or is divided further. */
final class Interval {
    /** How the interval came about, which says how it may be divided. */
    enum Scope {
        /** Any part of a variable. */
        GLOBAL,
        /** From one use to a later one of the same block. */
        LOCAL,
        /** What a single instruction needs. It must get a register. */
        MINIMAL
    }

    /** Added to the length when weighing, so that short intervals are told apart by their uses and not by accident. */
    private static final int LENGTH_BIAS = 25 * Timeline.STEP;

    /** Making a value again is cheaper than a reload, and needs no store. */
    static final float RECIPE_DISCOUNT = 0.4f;

    final Variable variable;
    /** Pairs of a first position and the one after the last, ascending and apart. */
    final int[] ranges;

    final Use[] uses;

    Scope scope = Scope.GLOBAL;
    /** How many splits it took to make it. */
    int generation;
    /** Whether it has failed once, and now waits for the others to settle before it is split. */
    boolean isDeferred;

    int length;
    /** What it would cost to leave it at home. */
    float spillCost;
    /** That cost for each position: a heavier interval may take the register of a lighter one. */
    float weight;

    int register;

    Interval(Variable variable, int[] ranges, Use[] uses) {
        this.variable = variable;
        this.ranges = ranges;
        this.uses = uses;
        for (int index = 0; index < ranges.length; index += 2) {
            length += ranges[index + 1] - ranges[index];
        }
        Instruction recipe = variable.recipe;
        for (Use use : uses) {
            use.interval = this;
            if (recipe == null) {
                spillCost += use.cost;
            } else if (use.reads() && (use.kind != Use.Kind.SOURCE || recipe.has(Property.READS_MEMORY))) {
                spillCost += use.cost * RECIPE_DISCOUNT;
            }
        }
        weight = weigh(spillCost, length);
    }

    static float weigh(float cost, int length) {
        return cost / (length + LENGTH_BIAS);
    }

    boolean isEmpty() {
        return ranges.length == 0;
    }

    /** Where the range that covers a position ends. */
    int endOfRangeAt(int position) {
        int found = Arrays.binarySearch(ranges, position);
        return ranges[found >= 0 ? found + 1 : -found - 1];
    }

    int from() {
        return ranges[0];
    }

    int to() {
        return ranges[ranges.length - 1];
    }
}
