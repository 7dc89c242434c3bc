package dev.lathe.optimize;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Dominators;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import org.jspecify.annotations.Nullable;

/** Reads generic branches and switches. */
final class BranchFacts {
    private static final int MOST_STEPS = 6;
    private static final int MOST_USERS = 12;

    private BranchFacts() {}

    /** By block, whether an edge that closes a cycle leads to it. */
    static boolean[] findCycleHeaders(MachineFunction function) {
        BlockOrder order = BlockOrder.of(function);
        boolean[] isHeader = new boolean[function.blockIdLimit()];
        for (Block block : order.blocks()) {
            for (int index = 0; index < block.successorCount(); index++) {
                isHeader[block.successor(index).id()] |= order.isRetreating(block.successorEdge(index));
            }
        }
        return isHeader;
    }

    /** The edge that a branch or a switch takes if its operand is what {@code value} defines; null if that depends. */
    static @Nullable Edge edgeTaken(Instruction terminator, Instruction value) {
        Block block = terminator.block();
        if (block.successorCount() == 1 || value.operation() == Operation.UNDEFINED) {
            return block.successorEdge(0);
        }
        if (value.operation() != Operation.CONSTANT) {
            return null;
        }
        if (terminator.operation() == Operation.BRANCH) {
            return block.successorEdge(value.immediate(1) != 0 ? 0 : 1);
        }
        for (int index = 1; index < terminator.operandCount(); index += 2) {
            if (terminator.source(index).computesSameAs(value)) {
                return block.successorEdge((int) terminator.immediate(index + 1));
            }
        }
        return block.successorEdge(0);
    }

    /** What is known of a condition on an edge, from the branches on the last few blocks of the only way to it. */
    static Verdict verdictOn(Edge edge, Condition condition) {
        Edge step = edge;
        for (int count = 0; count < MOST_STEPS; count++) {
            Instruction terminator = step.from().terminator();
            if (terminator.operation() == Operation.BRANCH) {
                Verdict verdict = condition.given(terminator.register(0), step.successorIndex() == 0);
                if (verdict != Verdict.UNKNOWN) {
                    return verdict;
                }
            }
            if (step.from().predecessorCount() != 1) {
                break;
            }
            step = step.from().predecessorEdge(0);
        }
        return Verdict.UNKNOWN;
    }

    /**
     * What is known of a boolean in a block, from the branches that dominate it. Those that matter branch on the
     * boolean itself or on another comparison of its left operand, so the lists of uses lead to them.
     */
    static Verdict verdictIn(Block block, int value, Dominators dominators) {
        RegisterTable registers = block.function().registers();
        Instruction definition = registers.definition(value);
        if (definition.operation() != Operation.COMPARE) {
            return registers.hasOneUse(value)
                    ? Verdict.UNKNOWN
                    : fromBranchesOn(value, block, Condition.of(registers, value), dominators);
        }
        int left = definition.register(1);
        int count = registers.useCount(left);
        for (int use = count - 1; use >= Math.max(0, count - MOST_USERS); use--) {
            Instruction user = registers.user(left, use);
            if (user.operation() == Operation.COMPARE && (user != definition || !registers.hasOneUse(value))) {
                Verdict verdict = fromBranchesOn(user.result(), block, Condition.of(registers, value), dominators);
                if (verdict != Verdict.UNKNOWN) {
                    return verdict;
                }
            }
        }
        return Verdict.UNKNOWN;
    }

    private static Verdict fromBranchesOn(int tested, Block block, Condition condition, Dominators dominators) {
        RegisterTable registers = block.function().registers();
        for (int use = Math.min(registers.useCount(tested), MOST_USERS) - 1; use >= 0; use--) {
            Instruction branch = registers.user(tested, use);
            for (int side = 0; side < 2 && branch.operation() == Operation.BRANCH; side++) {
                Block successor = branch.block().successor(side);
                if (successor.predecessorCount() == 1 && dominators.dominates(successor, block)) {
                    return condition.given(tested, side == 0);
                }
            }
        }
        return Verdict.UNKNOWN;
    }
}
