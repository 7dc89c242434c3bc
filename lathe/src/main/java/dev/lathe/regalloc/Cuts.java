package dev.lathe.regalloc;

import dev.lathe.support.IntList;

/** A plan for dividing an interval: stretches of the timeline, each given to a numbered piece. */
final class Cuts {
    /** The piece that gets whatever no stretch covers. */
    static final int REST = 0;

    private final IntList starts = new IntList();
    private final IntList ends = new IntList();
    private final IntList owners = new IntList();
    private int pieceCount = 1;

    /** Stretches are added in ascending order, and do not overlap. */
    void add(int from, int to, int piece) {
        if (from < to && piece != REST) {
            starts.add(from);
            ends.add(to);
            owners.add(piece);
            pieceCount = Math.max(pieceCount, piece + 1);
        }
    }

    void addPiece(int from, int to) {
        add(from, to, pieceCount);
    }

    /** The pieces by their numbers. Some may be empty. */
    Interval[] divide(Interval whole) {
        IntList[] ranges = divideRanges(whole.ranges);
        Use[][] uses = divideUses(whole.uses);
        Interval[] pieces = new Interval[pieceCount];
        for (int piece = 0; piece < pieceCount; piece++) {
            pieces[piece] = new Interval(whole.variable, ranges[piece].toArray(), uses[piece]);
            pieces[piece].generation = whole.generation + 1;
        }
        whole.variable.isSplit = true;
        return pieces;
    }

    private IntList[] divideRanges(int[] ranges) {
        IntList[] divided = new IntList[pieceCount];
        for (int piece = 0; piece < pieceCount; piece++) {
            divided[piece] = new IntList(2);
        }
        int stretch = 0;
        for (int index = 0; index < ranges.length; index += 2) {
            int position = ranges[index];
            while (position < ranges[index + 1]) {
                stretch = stretchAfter(position, stretch);
                boolean inside = covers(stretch, position);
                int limit = ranges[index + 1];
                if (stretch < starts.size()) {
                    limit = Math.min(limit, inside ? ends.get(stretch) : starts.get(stretch));
                }
                append(divided[inside ? owners.get(stretch) : REST], position, limit);
                position = limit;
            }
        }
        return divided;
    }

    private static void append(IntList ranges, int from, int to) {
        if (!ranges.isEmpty() && ranges.last() == from) {
            ranges.removeLast();
        } else {
            ranges.add(from);
        }
        ranges.add(to);
    }

    private Use[][] divideUses(Use[] uses) {
        int[] pieces = new int[uses.length];
        int[] counts = new int[pieceCount];
        int stretch = 0;
        for (int index = 0; index < uses.length; index++) {
            stretch = stretchAfter(uses[index].from, stretch);
            pieces[index] = covers(stretch, uses[index].from) ? owners.get(stretch) : REST;
            counts[pieces[index]]++;
        }
        Use[][] divided = new Use[pieceCount][];
        for (int piece = 0; piece < pieceCount; piece++) {
            divided[piece] = new Use[counts[piece]];
        }
        for (int index = uses.length - 1; index >= 0; index--) {
            divided[pieces[index]][--counts[pieces[index]]] = uses[index];
        }
        return divided;
    }

    private int stretchAfter(int position, int first) {
        int stretch = first;
        while (stretch < ends.size() && ends.get(stretch) <= position) {
            stretch++;
        }
        return stretch;
    }

    private boolean covers(int stretch, int position) {
        return stretch < starts.size() && starts.get(stretch) <= position;
    }
}
