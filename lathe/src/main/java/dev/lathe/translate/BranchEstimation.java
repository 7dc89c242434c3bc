package dev.lathe.translate;

import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Guesses the probabilities of the edges about which the front end says nothing.
 *
 * <p>A way that is bound to end in {@code unreachable}, a landing pad or a {@code cold} call is rare, and a loop is more
 * often repeated than left. Where neither decides, a value is unlikely to be null, zero, negative or NaN.
 */
final class BranchEstimation {
    private static final float DOOMED = 1f / 2048;
    private static final float RARE = 1f / 32;
    private static final float LOOP_EXIT = 1f / 31;
    private static final float MILDLY_LIKELY = 0.625f;

    private final BitSet known = new BitSet();
    private final BitSet rare = new BitSet();

    /** The probabilities of the block's edges are stated, and stay. */
    void markKnown(Block block) {
        known.set(block.id());
    }

    void markRare(Block block) {
        rare.set(block.id());
    }

    void estimate(MachineFunction function) {
        List<Block> blocks = function.blocks();
        if (blocks.size() == 1) {
            return;
        }
        Loops loops = Loops.of(function);
        // Zero until it is known, which for the target of a back edge is too late: that counts as ordinary.
        float[] warmth = new float[function.blockIdLimit()];
        for (int index = blocks.size() - 1; index >= 0; index--) {
            Block block = blocks.get(index);
            warmth[block.id()] = warmthOf(block, warmth);
        }
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            Operation operation = block.terminator().operation();
            if ((operation == Operation.BRANCH || operation == Operation.SWITCH) && !known.get(block.id())) {
                estimate(block, warmth, loops.loopOf(block));
            }
        }
    }

    private float warmthOf(Block block, float[] warmth) {
        if (block.terminator().operation() == Operation.UNREACHABLE) {
            return DOOMED;
        }
        float warmest = block.successorCount() == 0 ? 1 : 0;
        for (int index = 0; index < block.successorCount(); index++) {
            float successor = warmth[block.successor(index).id()];
            if (block.successorEdge(index).kind() != Edge.Kind.UNWIND) {
                warmest = Math.max(warmest, successor == 0 ? 1 : successor);
            }
        }
        return rare.get(block.id()) ? Math.min(warmest, RARE) : warmest;
    }

    private static void estimate(Block block, float[] warmth, @Nullable Loop loop) {
        float total = 0;
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            float weight = warmth[edge.to().id()];
            if (loop != null && !loop.contains(edge.to())) {
                weight = Math.min(weight, LOOP_EXIT);
            }
            edge.setProbability(edge.probability() * weight);
            total += edge.probability();
        }
        Instruction terminator = block.terminator();
        if (terminator.operation() == Operation.BRANCH && block.successorEdge(0).probability() * 2 == total) {
            float share = probabilityOfTruth(terminator.source(0));
            block.successorEdge(0).setProbability(share);
            block.successorEdge(1).setProbability(1 - share);
            return;
        }
        for (int index = 0; index < block.successorCount(); index++) {
            block.successorEdge(index).setProbability(block.successorEdge(index).probability() / total);
        }
    }

    private static float probabilityOfTruth(Instruction condition) {
        if (condition.operation() == Operation.FLOAT_COMPARE) {
            return switch (condition.predicate()) {
                case FLOAT_UNO -> DOOMED;
                case FLOAT_ORD -> 1 - DOOMED;
                case FLOAT_OEQ, FLOAT_UEQ -> 1 - MILDLY_LIKELY;
                case FLOAT_ONE, FLOAT_UNE -> MILDLY_LIKELY;
                default -> 0.5f;
            };
        }
        if (condition.operation() != Operation.COMPARE || !comparesWithSentinel(condition)) {
            return 0.5f;
        }
        return switch (condition.predicate()) {
            case EQ, SLT, SLE -> 1 - MILDLY_LIKELY;
            case NE, SGT, SGE -> MILDLY_LIKELY;
            default -> 0.5f;
        };
    }

    /** Whether it compares pointers, or an integer with a value that often stands for failure. A flag is even odds. */
    private static boolean comparesWithSentinel(Instruction comparison) {
        RegisterTable registers = comparison.function().registers();
        if (comparison.type(1).isPointer()) {
            return comparison.predicate().isEquality();
        }
        Instruction left = comparison.source(1);
        if (left.operation() == Operation.AND
                && registers.isConstant(left.register(2))
                && Bits.isPowerOfTwo(registers.constantValue(left.register(2)))) {
            return false;
        }
        int right = comparison.register(2);
        return registers.isConstant(right, 0)
                || registers.isConstant(right, -1)
                || (registers.isConstant(right, 1) && comparison.predicate() == Predicate.SLT);
    }
}
