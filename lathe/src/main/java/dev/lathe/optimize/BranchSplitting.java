package dev.lathe.optimize;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.List;

/**
 * Turns a branch on the conjunction or disjunction of two conditions into two branches, so that each comparison goes
 * straight to its branch and no boolean is made. It needs generic SSA. Sinking then moves what only the second
 * condition needs. Two plain comparisons that guard a rare way, as an assertion does, stay together.
 *
 * <pre>
 * %c = and %a, %b                branch %a -> second, no
 * branch %c -> yes, no     =>  second:
 *                                branch %b -> yes, no
 * </pre>
 */
public final class BranchSplitting {
    /** Less likely than leaving a loop is taken to be. */
    private static final float RARE = 0.01f;

    /** How many instructions are looked at for moving along with a condition. */
    private static final int MOST_BROUGHT = 16;

    /**
     * The number of blocks may double, and grow by this much more. The operands of a longer chain of conditions would
     * each live through all its blocks, which takes the allocator quadratic time.
     */
    private static final int SPARE_BLOCKS = 128;

    private BranchSplitting() {}

    public static void run(PassContext context) {
        List<Block> blocks = context.function().blocks();
        // New blocks join the end of the list, and are split in their turn.
        int mostBlocks = 2 * blocks.size() + SPARE_BLOCKS;
        for (int index = 0; index < blocks.size(); index++) {
            Instruction branch = blocks.get(index).terminator();
            while (branch.operation() == Operation.BRANCH
                    && !branch.hasFlag(InstructionFlags.UNPREDICTABLE)
                    && blocks.size() < mostBlocks
                    && step(branch)) {
                context.statistics().count("optimize.branches-split");
            }
        }
    }

    /** Takes the outermost operation off a branch's condition, and tells whether it could. */
    private static boolean step(Instruction branch) {
        RegisterTable registers = branch.function().registers();
        Instruction condition = branch.source(0);
        if (!condition.isPlaced() || !registers.hasOneUse(branch.register(0))) {
            return false;
        }
        switch (condition.operation()) {
            // Nothing from here on takes a branch on poison for a reason to delete code.
            case FREEZE -> {}
            case XOR -> {
                if (!registers.isConstant(condition.register(2), -1)) {
                    return false;
                }
                branch.block().swapSuccessors(0, 1);
            }
            case AND, OR -> {
                if (!isWorthSplitting(condition, branch)) {
                    return false;
                }
                int decided = condition.operation() == Operation.AND ? 1 : 0;
                split(branch, decided, decided, condition.register(2));
                return true;
            }
            case SELECT -> {
                int constant = registers.isConstant(condition.register(2)) ? 2 : 3;
                if (!registers.isConstant(condition.register(constant))) {
                    return false;
                }
                split(
                        branch,
                        constant - 2,
                        registers.isConstant(condition.register(constant), 0) ? 1 : 0,
                        condition.register(5 - constant));
                return true;
            }
            default -> {
                return false;
            }
        }
        branchOnFirstOperand(branch);
        return true;
    }

    private static void branchOnFirstOperand(Instruction branch) {
        Instruction condition = branch.source(0);
        branch.setRegister(0, condition.register(1));
        condition.erase();
    }

    /** Two booleans that exist anyway are cheaper to combine, and one from outside a loop is made only once. */
    private static boolean isWorthSplitting(Instruction condition, Instruction branch) {
        Instruction first = condition.source(1);
        Instruction second = condition.source(2);
        return (first.isIn(branch.block()) || second.isIn(branch.block())) && !isCheapGuard(condition, branch);
    }

    /**
     * Whether two ready comparisons almost never agree, as in an assertion. One branch is then never taken, whereas the
     * first of two would be taken often, and might be hard to predict.
     */
    private static boolean isCheapGuard(Instruction condition, Instruction branch) {
        int open = condition.operation() == Operation.AND ? 0 : 1;
        return branch.block().successorEdge(open).probability() < RARE
                && condition.source(1).operation() == Operation.COMPARE
                && comparesExistingValues(condition.source(2));
    }

    /** Whether splitting would save no more than the comparison itself, and a load that may not move. */
    private static boolean comparesExistingValues(Instruction comparison) {
        if (comparison.operation() != Operation.COMPARE) {
            return false;
        }
        RegisterTable registers = comparison.function().registers();
        for (int index = 1; index <= 2; index++) {
            Instruction source = comparison.source(index);
            boolean isWork = source.isIn(comparison.block())
                    && Motion.onlyComputes(source)
                    && !source.has(Property.READS_MEMORY);
            if (isWork && registers.hasOneUse(comparison.register(index))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Makes the branch go to its successor {@code outcome} by its edge {@code side}, and otherwise to a new branch on
     * the second condition. Each of the two is given half the chance of reaching that successor.
     */
    private static void split(Instruction branch, int side, int outcome, int secondCondition) {
        Block block = branch.block();
        Edge decided = block.successorEdge(outcome);
        Edge open = block.successorEdge(1 - outcome);
        float early = decided.probability() / 2;
        float late = early / (1 - early);
        Block second = open.split();
        second.successorEdge(0).setProbability(1 - late);
        second.addSuccessor(decided.to(), late);
        ControlFlowEdits.copyPhiInputs(decided);
        if (outcome == 0) {
            second.swapSuccessors(0, 1);
        }
        Instruction jump = second.terminator();
        new Builder(block.function()).before(jump).emit(Operation.BRANCH, Operand.use(secondCondition));
        jump.erase();
        decided.setProbability(early);
        open.setProbability(1 - early);
        if (side != outcome) {
            block.swapSuccessors(0, 1);
        }
        branchOnFirstOperand(branch);
        bringAlong(secondCondition, block, second);
    }

    /** Moves a condition that nothing else uses, and the conditions that it is made of, to the block that tests it. */
    private static void bringAlong(int condition, Block from, Block to) {
        RegisterTable registers = from.function().registers();
        IntList pending = new IntList();
        pending.add(condition);
        for (int count = 0; count < MOST_BROUGHT && !pending.isEmpty(); count++) {
            int register = pending.removeLast();
            Instruction definition = registers.definition(register);
            boolean isLogic = switch (definition.operation()) {
                case AND, OR, XOR, SELECT, FREEZE, COMPARE, FLOAT_COMPARE -> registers.type(register) == MachineType.I1;
                default -> false;
            };
            if (isLogic && definition.isIn(from) && registers.hasOneUse(register) && !definition.hasSideEffects()) {
                to.insert(definition, to.first());
                for (int index = 1;
                        index < definition.operandCount() && Operand.isVirtual(definition.operand(index));
                        index++) {
                    pending.add(definition.register(index));
                }
            }
        }
    }
}
