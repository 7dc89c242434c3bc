package dev.lathe.regalloc;

import dev.lathe.mir.Edge;
import dev.lathe.mir.MachineFunction;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of allocation, before the code is changed: a {@link Location} for each virtual operand but those of phis and
 * the parts of a sequence, and a list of moves for each boundary and each edge.
 *
 * <p>An operand that is nowhere is a definition to be dropped, or a use whose recipe is folded in. The moves of a list are
 * simultaneous at first, and then put in an order in which they can run.
 */
final class Allocation {
    private final MachineFunction function;
    private final Timeline timeline;
    private final int[] locations;
    private final @Nullable Move[] boundaryMoves;
    private final @Nullable Move[] edgeMoves;

    Allocation(MachineFunction function, Timeline timeline) {
        this.function = function;
        this.timeline = timeline;
        locations = new int[timeline.operandLimit()];
        boundaryMoves = new Move[timeline.limit() / 2];
        edgeMoves = new Move[timeline.edgeLimit()];
    }

    MachineFunction function() {
        return function;
    }

    Timeline timeline() {
        return timeline;
    }

    int location(int position, int operand) {
        return locations[timeline.operandNumber(position, operand)];
    }

    void setLocation(int position, int operand, int location) {
        locations[timeline.operandNumber(position, operand)] = location;
    }

    @Nullable
    Move movesAt(int boundary) {
        return boundaryMoves[boundary / 2];
    }

    void setMovesAt(int boundary, @Nullable Move first) {
        boundaryMoves[boundary / 2] = first;
    }

    @Nullable
    Move movesOn(Edge edge) {
        return edgeMoves[timeline.edgeNumber(edge)];
    }

    void setMovesOn(Edge edge, @Nullable Move first) {
        edgeMoves[timeline.edgeNumber(edge)] = first;
    }

    void remove(int boundary, Move removed) {
        if (movesAt(boundary) == removed) {
            setMovesAt(boundary, removed.next);
        }
        for (Move move = movesAt(boundary); move != null; move = move.next) {
            if (move.next == removed) {
                move.next = removed.next;
            }
        }
    }

    /** Adds a move on an edge, or at a boundary if the edge is null. */
    void add(int boundary, @Nullable Edge edge, Move move) {
        if (edge == null) {
            move.next = movesAt(boundary);
            setMovesAt(boundary, move);
        } else {
            move.next = movesOn(edge);
            setMovesOn(edge, move);
        }
    }
}
