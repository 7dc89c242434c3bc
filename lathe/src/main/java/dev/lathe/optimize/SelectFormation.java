package dev.lathe.optimize;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.target.Costs;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.List;

/**
 * Replaces a branch around a few cheap instructions by selects, unless its probabilities say that it is predictable. It
 * needs generic SSA.
 *
 * <pre>
 *   branch %c -> then, join
 * then:                                      %y = add %x, 1
 *   %y = add %x, 1                     =>    %z = select %c, %y, %x
 * join:
 *   %z = phi [%x, head], [%y, then]
 * </pre>
 */
public final class SelectFormation {
    /** Of the instructions that then run on both ways, and the selects. */
    private static final int HIGHEST_COST = 4;

    private static final float PREDICTABLE = 0.1f;

    private final Costs costs;
    private final Builder builder;

    private SelectFormation(PassContext context) {
        costs = context.target().costs();
        builder = context.newBuilder();
    }

    public static void run(PassContext context) {
        SelectFormation pass = new SelectFormation(context);
        int count = 0;
        // From the end, so that an inner choice is gone when the outer one is looked at.
        for (Block block : BlockOrder.of(context.function()).blocks().reversed()) {
            Instruction last = block.last();
            if (last != null && last.operation() == Operation.BRANCH && pass.convert(block)) {
                count++;
            }
        }
        if (count > 0) {
            context.statistics().add("optimize.selects-formed", count);
            ControlFlowEdits.removeUnreachableBlocks(context.function());
            Cleanup.after(context, count);
        }
    }

    private boolean convert(Block head) {
        Edge ifTrue = arrival(head.successorEdge(0));
        Edge ifFalse = arrival(head.successorEdge(1));
        Block join = ifTrue.to();
        float probability = head.successorEdge(0).probability();
        if (join != ifFalse.to() || Math.min(probability, 1 - probability) < PREDICTABLE) {
            return false;
        }
        int highest = join.predecessorCount() == 2 ? HIGHEST_COST : HIGHEST_COST / 2;
        if (armCost(head, ifTrue) + armCost(head, ifFalse) + selectCost(head, ifTrue, ifFalse) > highest) {
            return false;
        }
        speculate(head, ifTrue);
        speculate(head, ifFalse);
        Instruction branch = head.terminator();
        builder.before(branch);
        for (Instruction phi = join.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            phi.addOperand(
                    Operand.use(builder.select(branch.register(0), phi.phiInput(ifTrue), phi.phiInput(ifFalse))));
        }
        Edge merged = head.addSuccessor(join, 1);
        ControlFlowEdits.jumpAlong(merged);
        for (Edge arm : List.of(ifTrue, ifFalse)) {
            if (arm.from() != head) {
                ControlFlowEdits.clear(arm.from());
            }
        }
        if (join.predecessorCount() == 1
                && join.label() == null
                && join != head
                && join.terminator().operation() == Operation.JUMP
                && armCost(head, join.successorEdge(0)) <= HIGHEST_COST) {
            ControlFlowEdits.absorbSuccessor(head);
        }
        return true;
    }

    /** The edge itself, or the one that leaves the block which it alone leads to. */
    private static Edge arrival(Edge edge) {
        Block arm = edge.to();
        boolean isArm = arm.predecessorCount() == 1
                && arm.label() == null
                && !arm.hasPhis()
                && arm.terminator().operation() == Operation.JUMP;
        return isArm ? arm.successorEdge(0) : edge;
    }

    private int armCost(Block head, Edge arrival) {
        int cost = 0;
        for (Instruction cursor = arrival.from() == head ? null : arrival.from().firstOrdinary();
                cursor != null && cost <= HIGHEST_COST;
                cursor = cursor.next()) {
            cost += speculationCost(cursor);
        }
        return cost;
    }

    private int speculationCost(Instruction instruction) {
        Operation operation = instruction.operation();
        if (operation == Operation.JUMP || operation == Operation.TRUNCATE) {
            return 0;
        }
        if (operation != Operation.SELECT && !costs.isCheap(instruction)) {
            return HIGHEST_COST + 1;
        }
        return instruction.type(0).isVector() || instruction.type(1).bits() > Long.SIZE ? HIGHEST_COST : 1;
    }

    private int selectCost(Block head, Edge ifTrue, Edge ifFalse) {
        int cost = 0;
        int phiCount = 0;
        for (Instruction phi = ifTrue.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            if (++phiCount > 8 * HIGHEST_COST) {
                return HIGHEST_COST + 1;
            }
            if (phi.phiInput(ifTrue) != phi.phiInput(ifFalse)) {
                boolean isCheap = costs.hasCheapSelect(phi.type(0))
                        || isMinimumOrMaximum(head.terminator().source(0), phi.phiInput(ifTrue), phi.phiInput(ifFalse));
                cost += isCheap ? 1 : HIGHEST_COST + 1;
            }
        }
        return cost;
    }

    private static boolean isMinimumOrMaximum(Instruction compare, int first, int second) {
        return compare.operation() == Operation.FLOAT_COMPARE
                && FloatConstants.covers(compare.type(1))
                && (compare.predicate() == Predicate.FLOAT_OLT || compare.predicate() == Predicate.FLOAT_OGT)
                && (compare.register(1) == first
                        ? compare.register(2) == second
                        : compare.register(1) == second && compare.register(2) == first);
    }

    private static void speculate(Block head, Edge arrival) {
        Block arm = arrival.from();
        for (Instruction first = arm.first();
                arm != head && first != null && !first.isTerminator();
                first = arm.first()) {
            first.moveBefore(head.terminator());
            DebugTrail.hoist(first);
        }
    }
}
