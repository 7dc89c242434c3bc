package dev.lathe.translate;

import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Value;
import dev.lathe.ir.verify.FlowGraph;
import dev.lathe.support.DominatorTree;
import dev.lathe.support.FixedList;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The allocas of a body that are plain variables, only ever loaded and stored whole, and the blocks in which the values
 * of each meet.
 *
 * <p>Those are the iterated dominance frontier of its stores. A variable that is first stored in a block which dominates
 * all its accesses is dead outside that block's subtree, and needs no phis there; that is most of C's locals.
 */
final class Variables {
    static final int NONE = -1;

    /** The frontiers of deeply nested loops grow quadratically; such a body is left to the optimizer's own promotion. */
    private static final int FRONTIER_ENTRIES_PER_BLOCK = 64;

    private static final class Variable {
        final IrType type;
        final IntList storingBlocks = new IntList(2);
        boolean escapes;
        int firstBlock = NONE;
        int lastBlock = NONE;
        boolean startsWithStore;

        Variable(IrType type) {
            this.type = type;
        }
    }

    private final Body body;
    private final FlowGraph graph;
    private final DominatorTree dominators;
    private final List<Variable> variables = new ArrayList<>();
    /** By value id: one more than the variable's number. */
    private final int[] numbers;
    /** The second return is an edge that the graph lacks, and programs count on finding what they last stored. */
    private boolean returnsTwice;

    Variables(Body body, FlowGraph graph) {
        this.body = body;
        this.graph = graph;
        dominators = graph.dominators();
        numbers = new int[body.valueCount()];
        for (IrInstruction instruction : body.blocks().getFirst().instructions()) {
            if (isCandidate(instruction)) {
                variables.add(new Variable(instruction.allocation().elementType()));
                numbers[instruction.id()] = variables.size();
            }
        }
        for (int block : dominators.preorder()) {
            FixedList<IrInstruction> instructions = body.blocks().get(block).instructions();
            for (int index = 0; index < instructions.size(); index++) {
                noteUses(instructions.get(index), block);
            }
        }
    }

    static boolean isCandidate(IrInstruction instruction) {
        return instruction.opcode() == IrOpcode.ALLOCA
                && Types.isSingle(instruction.allocation().elementType())
                && instruction.operand(0) instanceof Constant.Scalar count
                && count.bits() == 1;
    }

    private void noteUses(IrInstruction instruction, int block) {
        returnsTwice |= instruction.detail() instanceof Detail.Call && Calls.returnsTwice(instruction);
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (instruction.operand(index) instanceof IrInstruction alloca && numbers[alloca.id()] != 0) {
                Variable variable = variables.get(numbers[alloca.id()] - 1);
                variable.escapes |= !isWholeAccess(instruction, index, variable.type);
                boolean stores = instruction.opcode() != IrOpcode.LOAD;
                if (variable.firstBlock == NONE) {
                    variable.firstBlock = block;
                    variable.startsWithStore = stores;
                }
                variable.lastBlock = block;
                if (stores && (variable.storingBlocks.isEmpty() || variable.storingBlocks.last() != block)) {
                    variable.storingBlocks.add(block);
                }
            }
        }
    }

    /** A lifetime marker counts as a store of any value. */
    private static boolean isWholeAccess(IrInstruction user, int operand, IrType type) {
        if (user.opcode() == IrOpcode.LOAD || user.opcode() == IrOpcode.STORE) {
            IrType accessed = user.opcode() == IrOpcode.LOAD
                    ? user.type()
                    : user.operand(0).type();
            Detail.Access access = user.access();
            return operand == user.operandCount() - 1
                    && accessed.equals(type)
                    && !access.isVolatile()
                    && access.ordering() == Ordering.NOT_ATOMIC;
        }
        return user.opcode() == IrOpcode.CALL
                && operand == user.operandCount() - 1
                && user.type() == MarkerType.VOID
                && user.operand(0) instanceof IrFunction callee
                && callee.name().startsWith("llvm.lifetime.");
    }

    int count() {
        return variables.size();
    }

    IrType typeOf(int variable) {
        return variables.get(variable).type;
    }

    /** The variable that a value is the address of, or {@link #NONE}. */
    int at(Value address) {
        int number = address instanceof IrInstruction alloca ? numbers[alloca.id()] - 1 : NONE;
        return number == NONE || variables.get(number).escapes ? NONE : number;
    }

    /** By block id, the variables that need a phi there. It is null if the variables are better left in memory. */
    @Nullable
    IntList @Nullable [] placePhis() {
        @Nullable IntList[] frontiers = frontiers();
        if (frontiers == null || returnsTwice) {
            return null;
        }
        @Nullable IntList[] phis = new IntList[frontiers.length];
        long budget = (long) FRONTIER_ENTRIES_PER_BLOCK * body.valueCount();
        for (int number = 0; number < variables.size() && budget >= 0; number++) {
            budget -= variables.get(number).escapes ? 0 : placePhis(number, frontiers, phis);
        }
        return budget >= 0 ? phis : null;
    }

    /** Gives the number of steps that it took. */
    private int placePhis(int number, @Nullable IntList[] frontiers, @Nullable IntList[] phis) {
        Variable variable = variables.get(number);
        boolean isConfined = variable.startsWithStore && dominators.dominates(variable.firstBlock, variable.lastBlock);
        int scope = isConfined ? variable.firstBlock : 0;
        IntList pending = variable.storingBlocks;
        int steps = 0;
        while (!pending.isEmpty()) {
            IntList frontier = frontiers[pending.removeLast()];
            for (int index = 0; frontier != null && index < frontier.size(); index++, steps++) {
                int block = frontier.get(index);
                if (block != scope && dominators.dominates(scope, block) && addOnce(phis, block, number)) {
                    pending.add(block);
                }
            }
        }
        return steps;
    }

    private @Nullable IntList @Nullable [] frontiers() {
        @Nullable IntList[] frontiers = new IntList[body.blocks().size()];
        long budget = (long) FRONTIER_ENTRIES_PER_BLOCK * frontiers.length;
        for (int block : dominators.preorder()) {
            for (int index = 0; index < graph.predecessorCount(block); index++) {
                int runner = graph.predecessor(block, index);
                while (dominators.contains(runner)
                        && runner != dominators.parent(block)
                        && addOnce(frontiers, runner, block)) {
                    runner = dominators.parent(runner);
                    budget--;
                }
            }
            if (budget < 0) {
                return null;
            }
        }
        return frontiers;
    }

    /** Adds to one of the lists, unless that already ends in the element. */
    private static boolean addOnce(@Nullable IntList[] lists, int index, int element) {
        IntList list = lists[index];
        if (list == null) {
            list = new IntList(2);
            lists[index] = list;
        } else if (list.last() == element) {
            return false;
        }
        list.add(element);
        return true;
    }
}
