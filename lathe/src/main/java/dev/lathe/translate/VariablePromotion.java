package dev.lathe.translate;

import dev.lathe.ir.Argument;
import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Value;
import dev.lathe.ir.verify.FlowGraph;
import dev.lathe.support.DominatorTree;
import dev.lathe.support.FixedList;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a copy of a body in which its {@link Variables} are SSA values.
 *
 * <p>The optimizer can do as much, and more, on machine IR. But half of what a front end writes is such loads and stores:
 * without them the inliner sees how large a callee really is, a constant argument reaches the branch that it decides,
 * and a callee is relieved of them once, not at each of its calls.
 *
 * <pre>
 * %x = alloca i32
 * store i32 %argument, ptr %x      becomes      %sum = add i32 %argument, 1
 * %old = load i32, ptr %x
 * %sum = add i32 %old, 1
 * </pre>
 */
final class VariablePromotion {
    private final Body body;
    private final FlowGraph graph;
    private final Variables variables;
    private final PromotedRecords records;
    private final @Nullable IntList[] phiVariables;
    private final IrBlock[] blocks;
    /** By block id: its new phis, in the order of {@link #phiVariables}. */
    private final IrInstruction[][] phis;
    /** By block id: how many inputs its new phis have so far. */
    private final int[] inputCounts;

    private final IrBlock[][] inputBlocks;
    /** By value id: what stands for it in the copy. */
    private final Value[] copies;

    private final Value[] current;
    /** The variables that were assigned on the way down the dominator tree, and what they held before. */
    private final IntList assigned = new IntList();

    private final List<Value> overwritten = new ArrayList<>();
    private final List<IrInstruction> originalPhis = new ArrayList<>();
    private final Set<IrInstruction> usedPhis = new HashSet<>();
    private final List<IrInstruction> newlyUsedPhis = new ArrayList<>();

    private VariablePromotion(Body body, FlowGraph graph, Variables variables, @Nullable IntList[] phiVariables) {
        this.body = body;
        this.graph = graph;
        this.variables = variables;
        records = new PromotedRecords(body, variables);
        this.phiVariables = phiVariables;
        blocks = new IrBlock[phiVariables.length];
        phis = new IrInstruction[blocks.length][];
        inputCounts = new int[blocks.length];
        inputBlocks = new IrBlock[blocks.length][];
        copies = new Value[body.valueCount()];
        current = new Value[variables.count()];
    }

    /** The copy, or the body itself if there is nothing to gain. */
    static Body promote(Body body) {
        boolean hasCandidates = false;
        for (IrInstruction instruction : body.blocks().getFirst().instructions()) {
            hasCandidates |= Variables.isCandidate(instruction);
        }
        if (!hasCandidates) {
            return body;
        }
        FlowGraph graph = new FlowGraph(body.blocks());
        Variables variables = new Variables(body, graph);
        @Nullable IntList[] phiVariables = variables.placePhis();
        return phiVariables == null ? body : new VariablePromotion(body, graph, variables, phiVariables).copy();
    }

    private Body copy() {
        List<Argument> arguments = new ArrayList<>(body.arguments().size());
        for (Argument argument : body.arguments()) {
            arguments.add(new Argument(argument.type()));
            copies[argument.id()] = arguments.getLast();
        }
        for (int variable = 0; variable < current.length; variable++) {
            current[variable] = new Constant.Undefined(variables.typeOf(variable), false);
        }
        for (IrBlock block : body.blocks()) {
            prepare(block);
        }
        DominatorTree dominators = graph.dominators();
        int[] assignedByDepth = new int[blocks.length + 1];
        for (int block : dominators.preorder()) {
            int depth = dominators.depth(block);
            while (assigned.size() > assignedByDepth[depth]) {
                current[assigned.removeLast()] = overwritten.removeLast();
            }
            copyBlock(body.blocks().get(block));
            assignedByDepth[depth + 1] = assigned.size();
        }
        completePhis();
        return new Body(arguments, Arrays.asList(blocks));
    }

    private void prepare(IrBlock original) {
        int id = original.id();
        blocks[id] = original.isAddressTaken() ? new IrBlock(original.name()) : new IrBlock(id);
        if (original.isAddressTaken()) {
            blocks[id].markAddressTaken();
        }
        if (!graph.dominators().contains(id)) {
            blocks[id].setInstructions(List.of(IrInstruction.withoutResult(IrOpcode.UNREACHABLE)));
        }
        IntList needed = phiVariables[id];
        if (needed == null) {
            return;
        }
        int inputs = 0;
        for (int index = 0; index < graph.predecessorCount(id); index++) {
            inputs += graph.dominators().contains(graph.predecessor(id, index)) ? 1 : 0;
        }
        inputBlocks[id] = new IrBlock[inputs];
        phis[id] = new IrInstruction[needed.size()];
        for (int index = 0; index < needed.size(); index++) {
            phis[id][index] =
                    new IrInstruction(IrOpcode.PHI, variables.typeOf(needed.get(index)), new Value[inputs], 0, null);
            phis[id][index].setBlocks(inputBlocks[id]);
        }
    }

    private void copyBlock(IrBlock original) {
        IntList merged = phiVariables[original.id()];
        for (int index = 0; merged != null && index < merged.size(); index++) {
            assign(merged.get(index), phis[original.id()][index]);
        }
        FixedList<IrInstruction> instructions = original.instructions();
        List<IrInstruction> kept = new ArrayList<>(instructions.size() / 2 + 1);
        for (int index = 0; index < instructions.size(); index++) {
            records.pass(instructions.get(index), copies);
            if (!dissolve(instructions.get(index))) {
                kept.add(copyOf(instructions.get(index)));
                records.attachTo(kept.getLast());
            }
        }
        blocks[original.id()].setInstructions(kept);
        IrInstruction terminator = original.terminator();
        for (int index = 0; index < terminator.blockCount(); index++) {
            feedPhis(original.id(), terminator.block(index).id());
        }
    }

    /** Carries out an instruction if it concerns a variable, and tells whether it did. */
    private boolean dissolve(IrInstruction instruction) {
        if (instruction.opcode() == IrOpcode.ALLOCA) {
            return variables.at(instruction) != Variables.NONE;
        }
        int count = instruction.operandCount();
        int variable = count == 0 ? Variables.NONE : variables.at(instruction.operand(count - 1));
        if (variable == Variables.NONE) {
            return false;
        }
        switch (instruction.opcode()) {
            case LOAD -> copies[instruction.id()] = current[variable];
            case STORE -> assign(variable, valueOf(instruction.operand(0)));
            default -> assign(variable, new Constant.Undefined(variables.typeOf(variable), false));
        }
        return true;
    }

    private void assign(int variable, Value value) {
        assigned.add(variable);
        overwritten.add(current[variable]);
        current[variable] = value;
        records.assign(variable, value);
    }

    private Value valueOf(Value original) {
        return original instanceof LocalValue local ? copies[local.id()] : original;
    }

    /** A phi's operands follow later, since they may not have been copied yet. */
    private IrInstruction copyOf(IrInstruction original) {
        Value[] operands = new Value[original.operandCount()];
        if (original.opcode() == IrOpcode.PHI) {
            originalPhis.add(original);
        } else {
            for (int index = 0; index < operands.length; index++) {
                operands[index] = use(valueOf(original.operand(index)));
            }
        }
        IrInstruction copy =
                new IrInstruction(original.opcode(), original.type(), operands, original.flags(), original.detail());
        if (original.blockCount() > 0) {
            IrBlock[] targets = new IrBlock[original.blockCount()];
            for (int index = 0; index < targets.length; index++) {
                targets[index] = blocks[original.block(index).id()];
            }
            copy.setBlocks(targets);
        }
        copy.setMetadata(original.metadata());
        copy.setSourceOffset(original.sourceOffset());
        copies[original.id()] = copy;
        return copy;
    }

    private Value use(Value value) {
        if (value instanceof IrInstruction phi && phi.opcode() == IrOpcode.PHI && usedPhis.add(phi)) {
            newlyUsedPhis.add(phi);
        }
        return value;
    }

    private void feedPhis(int from, int to) {
        IntList merged = phiVariables[to];
        if (merged != null) {
            int input = inputCounts[to]++;
            inputBlocks[to][input] = blocks[from];
            for (int index = 0; index < merged.size(); index++) {
                phis[to][index].setOperand(input, current[merged.get(index)]);
            }
        }
    }

    /** Of the new phis, only those join the body that something other than an unused phi reads. */
    private void completePhis() {
        for (IrInstruction original : originalPhis) {
            IrInstruction copy = (IrInstruction) copies[original.id()];
            for (int index = 0; index < original.operandCount(); index++) {
                boolean arrives =
                        graph.dominators().contains(original.block(index).id());
                copy.setOperand(
                        index,
                        arrives ? use(valueOf(original.operand(index))) : new Constant.Undefined(copy.type(), false));
            }
        }
        while (!newlyUsedPhis.isEmpty()) {
            IrInstruction phi = newlyUsedPhis.removeLast();
            for (int index = 0; index < phi.operandCount(); index++) {
                use(phi.operand(index));
            }
        }
        for (int block = 0; block < blocks.length; block++) {
            if (phiVariables[block] != null) {
                List<IrInstruction> used = new ArrayList<>(Arrays.asList(phis[block]));
                used.retainAll(usedPhis);
                for (IrInstruction phi : used) {
                    phi.setSourceOffset(blocks[block].instructions().getFirst().sourceOffset());
                }
                used.addAll(blocks[block].instructions());
                blocks[block].setInstructions(used);
            }
        }
    }
}
