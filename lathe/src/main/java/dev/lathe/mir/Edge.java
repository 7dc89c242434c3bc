package dev.lathe.mir;

/** A way from one block to another. It knows its position in both, so a phi's input is found in constant time. */
public final class Edge {
    public enum Kind {
        NORMAL,
        /** From a call to its landing pad. */
        UNWIND,
        /** To a block whose address was taken, by an indirect jump or from inline assembly. */
        INDIRECT
    }

    private final Kind kind;
    private float probability;

    Block from;
    Block to;
    int successorIndex;
    int predecessorIndex;

    Edge(Block from, Block to, float probability, Kind kind) {
        this.from = from;
        this.to = to;
        this.probability = probability;
        this.kind = kind;
    }

    public Block from() {
        return from;
    }

    public Block to() {
        return to;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether a block can be put on the edge. */
    public boolean canTakeMoves() {
        return kind == Kind.NORMAL;
    }

    public boolean isCritical() {
        return from.successorCount() > 1 && to.predecessorCount() > 1;
    }

    public int successorIndex() {
        return successorIndex;
    }

    public int predecessorIndex() {
        return predecessorIndex;
    }

    /** How likely its block is to be left this way. A block's edges add up to about 1. */
    public float probability() {
        return probability;
    }

    public void setProbability(float probability) {
        this.probability = probability;
        from.function().controlFlowChanged();
    }

    /** Leads the edge elsewhere. The old block's phis lose their input; the caller adds one to each of the new one's. */
    public void redirect(Block target) {
        to.removePredecessor(this);
        target.addPredecessor(this);
    }

    /** Puts a new block, last in the function, on the edge. This edge then leads to it, and phis keep their inputs. */
    public Block split() {
        if (!canTakeMoves()) {
            throw new IllegalStateException("an edge of kind " + kind + " cannot be split");
        }
        Block middle = from.function().newBlock();
        middle.takeOverArrival(this);
        Instruction jump = from.function().newInstruction(Operation.JUMP.opcode());
        jump.setLocation(from.terminator().location());
        middle.insert(jump, null);
        return middle;
    }
}
