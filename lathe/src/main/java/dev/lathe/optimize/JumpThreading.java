package dev.lathe.optimize;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Folder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Leads an edge past a branch whose outcome is known on that edge. The small block that holds the branch is copied for
 * it. It needs generic SSA. The header of a loop is never copied, which would give the loop a second entry.
 *
 * <pre>
 * join:
 *   %ok = phi [0, failed], [%c, tested]      =>   failed: jump -> no
 *   branch %ok -> yes, no                         tested: branch %c -> yes, no
 * </pre>
 */
public final class JumpThreading {
    private static final int LARGEST_BLOCK = 5;
    private static final int MOST_PREDECESSORS = 64;

    private final RegisterTable registers;
    private final Folder folder;
    private final BlockSpecializer specializer;
    private int threadedCount;

    private JumpThreading(MachineFunction function) {
        registers = function.registers();
        folder = new Folder(new Builder(function), registers);
        specializer = new BlockSpecializer(function);
    }

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        JumpThreading pass = new JumpThreading(function);
        boolean[] isHeader = BranchFacts.findCycleHeaders(function);
        for (Block block : BlockOrder.of(function).blocks()) {
            if (!isHeader[block.id()] && isCandidate(block)) {
                pass.thread(block);
            }
        }
        if (pass.threadedCount > 0) {
            context.statistics().add("optimize.jumps-threaded", pass.threadedCount);
            ControlFlowSimplification.run(context);
            Cleanup.after(context, pass.threadedCount);
        }
    }

    private static boolean isCandidate(Block block) {
        Operation terminator = block.terminator().operation();
        return block.predecessorCount() > 1
                && block.predecessorCount() <= MOST_PREDECESSORS
                && (terminator == Operation.BRANCH || terminator == Operation.SWITCH)
                && BlockCopier.sizeOf(block, LARGEST_BLOCK) <= LARGEST_BLOCK;
    }

    private void thread(Block block) {
        Map<Edge, List<Edge>> arrivalsByExit = new LinkedHashMap<>();
        List<Edge> withOwnComparison = new ArrayList<>();
        for (int index = 0; index < block.predecessorCount(); index++) {
            Edge edge = block.predecessorEdge(index);
            Edge exit = exitAfter(edge);
            if (exit != null && specializer.canCopy(edge)) {
                arrivalsByExit.computeIfAbsent(exit, _ -> new ArrayList<>()).add(edge);
            } else if (bringsOwnComparison(edge) && specializer.canCopy(edge)) {
                withOwnComparison.add(edge);
            }
        }
        arrivalsByExit.forEach((exit, arrivals) -> {
            if (arrivals.size() == block.predecessorCount()) {
                ControlFlowEdits.jumpAlong(exit);
            } else {
                specializer.copy(
                        arrivals.size() == 1
                                ? arrivals.getFirst()
                                : ControlFlowEdits.join(arrivals).successorEdge(0),
                        exit);
            }
            threadedCount++;
        });
        for (Edge edge : withOwnComparison) {
            if (block.predecessorCount() > 1) {
                specializer.copy(edge, null);
                threadedCount++;
            }
        }
    }

    /** Whether the block only branches on a phi, which the edge's block has just computed by a comparison. */
    private boolean bringsOwnComparison(Edge edge) {
        Instruction branch = edge.to().terminator();
        Instruction condition = branch.source(0);
        if (branch != edge.to().firstOrdinary()
                || branch.operation() != Operation.BRANCH
                || !condition.isIn(edge.to())) {
            return false;
        }
        Instruction input = registers.definition(condition.phiInput(edge));
        return edge.from().successorCount() == 1
                && input.isIn(edge.from())
                && (input.operation() == Operation.COMPARE || input.operation() == Operation.FLOAT_COMPARE);
    }

    /** The edge by which a block is left when it is entered by the given one; null if that is not known. */
    private @Nullable Edge exitAfter(Edge edge) {
        Block block = edge.to();
        Instruction terminator = block.terminator();
        int value = valueOn(edge, terminator.register(0), 0);
        if (value != Operand.NO_REGISTER && registers.isLeaf(value)) {
            return BranchFacts.edgeTaken(terminator, registers.definition(value));
        }
        Condition condition = terminator.operation() == Operation.BRANCH ? conditionOn(edge, value) : null;
        Verdict verdict = condition == null ? Verdict.UNKNOWN : BranchFacts.verdictOn(edge, condition);
        return verdict == Verdict.UNKNOWN ? null : block.successorEdge(verdict == Verdict.TRUE ? 0 : 1);
    }

    private @Nullable Condition conditionOn(Edge edge, int value) {
        if (value != Operand.NO_REGISTER) {
            return Condition.of(registers, value);
        }
        Instruction compare = edge.to().terminator().source(0);
        if (compare.operation() != Operation.COMPARE) {
            return null;
        }
        int left = valueOn(edge, compare.register(1), 0);
        int right = valueOn(edge, compare.register(2), 0);
        return left == Operand.NO_REGISTER || right == Operand.NO_REGISTER
                ? null
                : new Condition(registers, compare.predicate(), left, right);
    }

    /** What a register of the edge's target will hold, as a value from before the edge, if there is such a one. */
    private int valueOn(Edge edge, int register, int depth) {
        Instruction definition = registers.definition(register);
        if (!definition.isIn(edge.to())) {
            return register;
        }
        if (definition.isPhi()) {
            return definition.phiInput(edge);
        }
        Operation operation = definition.operation();
        boolean folds = switch (operation) {
            case COMPARE, AND, OR, XOR, ADD, TRUNCATE, ZERO_EXTEND, SIGN_EXTEND -> depth < LARGEST_BLOCK;
            default -> false;
        };
        int left = folds ? valueOn(edge, definition.register(1), depth + 1) : Operand.NO_REGISTER;
        if (left == Operand.NO_REGISTER || definition.operandCount() == 2) {
            return left == Operand.NO_REGISTER ? left : folder.unary(operation, definition.type(0), left);
        }
        int right = valueOn(edge, definition.register(2), depth + 1);
        if (right == Operand.NO_REGISTER) {
            return right;
        }
        if (operation == Operation.COMPARE) {
            return folder.compare(definition.type(0), definition.predicate(), left, right);
        }
        return registers.isConstant(left) && !registers.isConstant(right)
                ? folder.binary(operation, /* left= */ right, /* right= */ left)
                : folder.binary(operation, left, right);
    }
}
