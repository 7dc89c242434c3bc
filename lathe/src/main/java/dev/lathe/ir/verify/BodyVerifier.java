package dev.lathe.ir.verify;

import static dev.lathe.ir.verify.Rules.require;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Body;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrValues;
import dev.lathe.ir.Value;
import dev.lathe.support.FixedList;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one body in one pass: each instruction by itself, and its place in the control flow. */
public final class BodyVerifier {
    private final IrFunction function;
    private final DataLayout layout;
    private final FixedList<IrBlock> blocks;
    private final FlowGraph graph;
    /** By value id. */
    private final int[] definingBlock;
    // By block id, while the phis of one block are checked.
    private final int[] edgesLeft;
    private final @Nullable Value[] incoming;

    private final Set<String> addressedNames = new HashSet<>();
    private int block;
    private int offset;

    private BodyVerifier(IrFunction function, Body body, DataLayout layout) {
        this.function = function;
        this.layout = layout;
        this.blocks = body.blocks();
        this.graph = new FlowGraph(blocks);
        this.definingBlock = new int[body.valueCount()];
        this.edgesLeft = new int[blocks.size()];
        this.incoming = new Value[blocks.size()];
        int next = body.arguments().size();
        for (int index = 0; index < blocks.size(); index++) {
            int end = next + blocks.get(index).instructions().size();
            while (next < end) {
                definingBlock[next++] = index;
            }
        }
    }

    /** The body has at least one block, and each block ends in its only terminator. */
    public static void verify(IrFunction function, Body body, DataLayout layout) {
        BodyVerifier verifier = new BodyVerifier(function, body, layout);
        try {
            for (IrBlock block : body.blocks()) {
                verifier.checkBlock(block);
            }
        } catch (CompileException failure) {
            throw failure.orAt(function.source().position(verifier.offset));
        }
    }

    private void checkBlock(IrBlock current) {
        block = current.id();
        FixedList<IrInstruction> instructions = current.instructions();
        boolean reachable = graph.isReachable(block);
        int phiCount = 0;
        for (int index = 0; index < instructions.size(); index++) {
            IrInstruction instruction = instructions.get(index);
            offset = instruction.sourceOffset();
            InstructionVerifier.check(function, instruction, layout);
            IrOpcode opcode = instruction.opcode();
            if (opcode == IrOpcode.PHI) {
                require(index == phiCount++, "phis must come first in their block");
                checkPhi(instruction);
            } else if (reachable) {
                checkDominance(instruction);
            }
            if (opcode == IrOpcode.LANDINGPAD) {
                require(
                        index == phiCount && block != 0,
                        "a landingpad must be the first instruction after the phis of an unwind block");
            } else if (opcode == IrOpcode.CALL && instruction.callDetail().tail() == Detail.TailKind.MUSTTAIL) {
                CallRules.checkGuaranteedTailCall(
                        function, instruction, instructions.subList(index + 1, instructions.size()));
            }
        }
        checkSuccessors(current.terminator());
        if (current.isAddressTaken()) {
            require(block != 0, "the address of the entry block cannot be taken");
            // Only the text can do this, with the blocks %1 and %"1".
            if (!addressedNames.add(current.name())) {
                throw new UnsupportedInputException(null, "two blocks whose address is taken are named alike");
            }
        }
    }

    private void checkDominance(IrInstruction instruction) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (instruction.operand(index) instanceof IrInstruction definition) {
                boolean dominates = definingBlock[definition.id()] == block
                        ? definition.id() < instruction.id()
                        : reachesStartOf(definition, block);
                require(dominates, "an operand is used where its definition does not dominate");
            }
        }
    }

    /** Whether every path to a block other than its own passes the definition. */
    private boolean reachesStartOf(IrInstruction definition, int user) {
        int home = definingBlock[definition.id()];
        return definition.opcode() == IrOpcode.INVOKE
                ? graph.edgeDominates(home, definition.block(0).id(), user)
                : graph.dominates(home, user);
    }

    private void checkPhi(IrInstruction phi) {

        require(
                phi.blockCount() == graph.predecessorCount(block),
                "a phi needs one entry for each edge into its block");
        for (int index = 0; index < phi.blockCount(); index++) {
            int predecessor = graph.predecessor(block, index);
            edgesLeft[predecessor]++;
            incoming[predecessor] = null;
        }
        for (int index = 0; index < phi.blockCount(); index++) {
            int from = phi.block(index).id();
            Value value = phi.operand(index);
            if (edgesLeft[from]-- == 0) {
                throw new InvalidInputException(
                        null,
                        "the phi has more entries for '%" + phi.block(index).name() + "' than there are edges from it");
            }
            Value earlier = incoming[from];
            require(earlier == null || IrValues.areSame(earlier, value), "the phi has two values for one block");
            incoming[from] = value;

            if (value instanceof IrInstruction definition) {
                require(
                        !graph.isReachable(from) || reachesEdge(definition, from),
                        "an incoming value is not defined on every path through its block");
            }
        }
    }

    private boolean reachesEdge(IrInstruction definition, int from) {
        if (definingBlock[definition.id()] != from) {
            return reachesStartOf(definition, from);
        }
        return definition.opcode() != IrOpcode.INVOKE || definition.block(0).id() == block;
    }

    private void checkSuccessors(IrInstruction terminator) {
        for (int index = 0; index < terminator.blockCount(); index++) {
            int successor = terminator.block(index).id();
            require(successor != 0, "the entry block cannot have predecessors");
            boolean unwinds = index == 1 && terminator.opcode() == IrOpcode.INVOKE;
            require(
                    graph.isLandingPad(successor) == unwinds,
                    unwinds
                            ? "the unwind block must start with a landingpad"
                            : "only the unwind edge of an invoke can lead to a landingpad");
        }
    }
}
