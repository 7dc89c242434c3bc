package dev.lathe.mir;

import dev.lathe.object.Symbol;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A basic block: phis, then other instructions, then one terminator. */
public final class Block {
    private static final Edge[] NO_EDGES = {};
    private static final long ORDER_GAP = 1 << 20;
    private static final long ORDER_STEP = 1 << 10;

    private final MachineFunction function;
    private final int id;
    private @Nullable Instruction first;
    private @Nullable Instruction last;
    private Edge[] successors = NO_EDGES;
    private int successorCount;
    private Edge[] predecessors = NO_EDGES;
    private int predecessorCount;
    private @Nullable Symbol label;
    private int alignment = 1;

    Block(MachineFunction function, int id) {
        this.function = function;
        this.id = id;
    }

    public MachineFunction function() {
        return function;
    }

    /** Dense within the function and never used again, for side tables. */
    public int id() {
        return id;
    }

    /** The name by which the block's address is taken, if it is. Such a block is never removed or merged away. */
    public @Nullable Symbol label() {
        return label;
    }

    public void setLabel(@Nullable Symbol label) {
        this.label = label;
    }

    /** In bytes. */
    public int alignment() {
        return alignment;
    }

    public void setAlignment(int alignment) {
        this.alignment = alignment;
    }

    public @Nullable Instruction first() {
        return first;
    }

    public @Nullable Instruction last() {
        return last;
    }

    public Instruction terminator() {
        return Objects.requireNonNull(last);
    }

    /** The first place where code can be put: after the phis, the parameters and the landing pad. */
    public @Nullable Instruction firstOrdinary() {
        Instruction cursor = first;
        while (cursor != null
                && (cursor.isPhi()
                        || cursor.operation() == Operation.PARAMETERS
                        || cursor.operation() == Operation.LANDING_PAD)) {
            cursor = cursor.next;
        }
        return cursor;
    }

    public boolean hasPhis() {
        return first != null && first.isPhi();
    }

    public boolean isLandingPad() {
        return predecessorCount > 0 && predecessors[0].kind() == Edge.Kind.UNWIND;
    }

    /** Puts an instruction, from wherever it was, before {@code position}, or at the end if that is null. */
    public void insert(Instruction instruction, @Nullable Instruction position) {
        if (instruction == position) {
            return;
        }
        if (instruction.block != null) {
            instruction.block.remove(instruction);
        }
        instruction.block = this;
        join(position == null ? last : position.previous, instruction);
        join(instruction, position);
        number(instruction);
    }

    void remove(Instruction instruction) {
        join(instruction.previous, instruction.next);
        instruction.block = null;
        instruction.previous = null;
        instruction.next = null;
    }

    private void join(@Nullable Instruction before, @Nullable Instruction after) {
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
    }

    /** Where the gap is used up, the following instructions move by small steps until they meet another gap. */
    private static void number(Instruction instruction) {
        if (instruction.previous == null) {
            instruction.order = instruction.next == null ? 0 : instruction.next.order - ORDER_GAP;
            return;
        }
        long order = instruction.previous.order;
        if (instruction.next == null) {
            instruction.order = order + ORDER_GAP;
            return;
        }
        long room = instruction.next.order - order;
        order += room > 1 ? Math.min(room / 2, ORDER_GAP / 16) : ORDER_STEP;
        instruction.order = order;
        for (Instruction cursor = instruction.next; cursor != null && cursor.order <= order; cursor = cursor.next) {
            order += ORDER_STEP;
            cursor.order = order;
        }
    }

    public int successorCount() {
        return successorCount;
    }

    public Edge successorEdge(int index) {
        return successors[Objects.checkIndex(index, successorCount)];
    }

    public Block successor(int index) {
        return successorEdge(index).to;
    }

    public int predecessorCount() {
        return predecessorCount;
    }

    public Edge predecessorEdge(int index) {
        return predecessors[Objects.checkIndex(index, predecessorCount)];
    }

    public Block predecessor(int index) {
        return predecessorEdge(index).from;
    }

    /** Adds a normal edge. The caller adds an input to each phi of the target. */
    public Edge addSuccessor(Block target, float probability) {
        return addSuccessor(target, probability, Edge.Kind.NORMAL);
    }

    public Edge addSuccessor(Block target, float probability, Edge.Kind kind) {
        Edge edge = new Edge(this, target, probability, kind);
        adoptSuccessor(edge);
        target.addPredecessor(edge);
        return edge;
    }

    /** Removes an edge and its phi inputs. The last successor takes its index. */
    public void removeSuccessor(int index) {
        Edge edge = successorEdge(index);
        edge.to.removePredecessor(edge);
        swapSuccessors(index, successorCount - 1);
        successorCount--;
    }

    public void removeSuccessors() {
        while (successorCount > 0) {
            removeSuccessor(successorCount - 1);
        }
    }

    public void swapSuccessors(int one, int other) {
        Edge edge = successors[one];
        successors[one] = successors[other];
        successors[other] = edge;
        successors[one].successorIndex = one;
        successors[other].successorIndex = other;
        function.controlFlowChanged();
    }

    /** Makes all outgoing edges leave from another block, after those that it has. Phis keep their inputs. */
    public void moveSuccessorsTo(Block other) {
        for (int index = 0; index < successorCount; index++) {
            other.adoptSuccessor(successors[index]);
        }
        successorCount = 0;
    }

    /**
     * Moves {@code position}, what follows it and the outgoing edges to a new block, last in the function. This block
     * is left without a terminator.
     */
    public Block splitBefore(Instruction position) {
        Block rest = function.newBlock();
        Instruction cursor = position;
        while (cursor != null) {
            Instruction following = cursor.next;
            rest.insert(cursor, null);
            cursor = following;
        }
        moveSuccessorsTo(rest);
        return rest;
    }

    /** {@code Arrays.copyOf} makes an array of objects by reflection, which is slow until the JVM has warmed up. */
    private static Edge[] grown(Edge[] edges) {
        Edge[] copy = new Edge[edges.length * 2 + 2];
        System.arraycopy(edges, 0, copy, 0, edges.length);
        return copy;
    }

    private void adoptSuccessor(Edge edge) {
        if (successorCount == successors.length) {
            successors = grown(successors);
        }
        edge.from = this;
        edge.successorIndex = successorCount;
        successors[successorCount++] = edge;
        function.controlFlowChanged();
    }

    void addPredecessor(Edge edge) {
        if (predecessorCount == predecessors.length) {
            predecessors = grown(predecessors);
        }
        edge.to = this;
        edge.predecessorIndex = predecessorCount;
        predecessors[predecessorCount++] = edge;
        function.controlFlowChanged();
    }

    void removePredecessor(Edge edge) {
        int index = edge.predecessorIndex;
        for (Instruction phi = first; phi != null && phi.isPhi(); phi = phi.next) {
            phi.swapRemoveOperand(1 + index);
        }
        predecessors[index] = predecessors[--predecessorCount];
        predecessors[index].predecessorIndex = index;
        function.controlFlowChanged();
    }

    /** Makes the edge end here, and gives its place among its target's predecessors to a new edge from here. */
    void takeOverArrival(Edge edge) {
        Edge onward = new Edge(this, edge.to, 1, Edge.Kind.NORMAL);
        onward.predecessorIndex = edge.predecessorIndex;
        edge.to.predecessors[edge.predecessorIndex] = onward;
        adoptSuccessor(onward);
        addPredecessor(edge);
    }

    @Override
    public String toString() {
        return "b" + id;
    }
}
