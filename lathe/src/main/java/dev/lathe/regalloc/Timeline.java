package dev.lathe.regalloc;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a function's instructions, with its blocks in reverse postorder. Each instruction has four positions:
 *
 * <pre>
 *       | read | clobber | write | gap |
 *       ^ moves before           ^ moves after
 * </pre>
 *
 * <p>The two marked places are <i>boundaries</i>: only there can a value change its location. Every block starts with a
 * head, which stands for its phis and is its {@code parameters} or {@code landing_pad} if it has one. The boundaries
 * before a head and after a terminator do not exist, as the edges take their place.
 *
 * <p>Blocks are named by their index in the order.
 */
final class Timeline {
    static final int CLOBBER = 1;
    static final int WRITE = 2;
    static final int AFTER = 3;
    static final int STEP = 4;

    /** Added to every frequency: even code that never runs takes room. */
    private static final float COST_OF_SIZE = 1f / 64;

    private final int[] indices;
    private final Block[] blocks;
    private final int[] starts;
    private final int[] firstEdges;
    private final float[] frequencies;
    private final int[] positions;
    private final @Nullable Instruction[] instructions;
    private final int[] blocksAt;
    private final int[] callsBefore;
    private final int[] firstOperands;
    private int count;

    Timeline(MachineFunction function, boolean optimizes) {
        List<Block> order = optimizes
                ? Loops.of(function).blocks()
                : BlockOrder.of(function).blocks();
        blocks = order.toArray(new Block[0]);
        indices = new int[function.blockIdLimit()];
        starts = new int[blocks.length + 1];
        firstEdges = new int[blocks.length + 1];
        frequencies = new float[blocks.length];
        positions = new int[function.instructionIdLimit()];
        int room = blocks.length + countInstructions();
        instructions = new Instruction[room];
        blocksAt = new int[room];
        callsBefore = new int[room + 1];
        firstOperands = new int[room + 1];
        BlockFrequency estimate = optimizes ? BlockFrequency.of(function) : null;
        for (int block = 0; block < blocks.length; block++) {
            indices[blocks[block].id()] = block;
            number(block);
            starts[block + 1] = count * STEP;
            firstEdges[block + 1] = firstEdges[block] + blocks[block].predecessorCount();
            frequencies[block] = estimate == null ? 1 : estimate.frequency(blocks[block]);
        }
    }

    private int countInstructions() {
        int total = 0;
        for (Block block : blocks) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                total++;
            }
        }
        return total;
    }

    private void number(int block) {
        Instruction cursor = blocks[block].first();
        for (; cursor != null && cursor.isPhi(); cursor = cursor.next()) {
            positions[cursor.id()] = count * STEP;
        }
        if (cursor == blocks[block].firstOrdinary()) {
            append(null, block);
        }
        for (; cursor != null; cursor = cursor.next()) {
            positions[cursor.id()] = count * STEP;
            append(cursor, block);
        }
    }

    private void append(@Nullable Instruction instruction, int block) {
        instructions[count] = instruction;
        blocksAt[count] = block;
        boolean calls = instruction != null && instruction.has(Property.CALLS);
        callsBefore[count + 1] = callsBefore[count] + (calls ? 1 : 0);
        firstOperands[count + 1] = firstOperands[count] + (instruction == null ? 0 : instruction.operandCount());
        count++;
    }

    /** The first position of the instruction that a position belongs to. */
    static int before(int position) {
        return position & -STEP;
    }

    static int boundaryAtOrBefore(int position) {
        return (position & AFTER) == AFTER ? position : before(position);
    }

    static int boundaryAtOrAfter(int position) {
        return (position & AFTER) == 0 ? position : position | AFTER;
    }

    /** One more than the last position. */
    int limit() {
        return count * STEP;
    }

    int positionOf(Instruction instruction) {
        return positions[instruction.id()];
    }

    /** Null for a bare head. */
    @Nullable
    Instruction instructionAt(int position) {
        return instructions[position / STEP];
    }

    /** A dense number for an operand of the instruction at a position. */
    int operandNumber(int position, int index) {
        return firstOperands[position / STEP] + index;
    }

    int operandLimit() {
        return firstOperands[count];
    }

    /** Whether a call lies from the instruction at one position up to, but not including, that at another. */
    boolean hasCallBetween(int from, int to) {
        return callsBefore[from / STEP] != callsBefore[to / STEP];
    }

    int blockCount() {
        return blocks.length;
    }

    Block block(int block) {
        return blocks[block];
    }

    int indexOf(Block block) {
        return indices[block.id()];
    }

    int blockAt(int position) {
        return blocksAt[position / STEP];
    }

    int start(int block) {
        return starts[block];
    }

    int end(int block) {
        return starts[block + 1];
    }

    int firstBoundary(int block) {
        return starts[block] + AFTER;
    }

    int lastBoundary(int block) {
        return starts[block + 1] - STEP;
    }

    /** The last position before an edge. */
    int departure(Edge edge) {
        return end(indexOf(edge.from())) - 1;
    }

    /** The first position after an edge. */
    int arrival(Edge edge) {
        return start(indexOf(edge.to()));
    }

    /** A dense number for an edge. */
    int edgeNumber(Edge edge) {
        return firstEdges[indexOf(edge.to())] + edge.predecessorIndex();
    }

    int edgeLimit() {
        return firstEdges[blocks.length];
    }

    /** What one more instruction in the block costs, where one in the entry block costs about 1. */
    float cost(int block) {
        return frequencies[block] + COST_OF_SIZE;
    }

    float costAt(int position) {
        return cost(blockAt(position));
    }

    /** What one more instruction on the edge costs, with a share of the jump that a critical edge then needs. */
    float cost(Edge edge) {
        float cost = frequencies[indexOf(edge.from())] * edge.probability() + COST_OF_SIZE;
        return edge.isCritical() ? 1.5f * cost : cost;
    }
}
