package dev.lathe.ir.verify;

import static dev.lathe.ir.verify.Rules.require;
import static dev.lathe.ir.verify.Rules.requireType;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Argument;
import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.IrValues;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one body in one pass over its instructions, after building its dominator tree. */
public final class BodyVerifier {
    private final IrFunction function;
    private final DataLayout layout;
    private final List<IrBlock> blocks;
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
        List<IrInstruction> instructions = current.instructions();
        boolean reachable = graph.isReachable(block);
        int phiCount = 0;
        for (int index = 0; index < instructions.size(); index++) {
            IrInstruction instruction = instructions.get(index);
            offset = instruction.sourceOffset();
            if (instruction.type() != MarkerType.VOID || !mayLackResult(instruction.opcode())) {
                Rules.requireValueType(instruction.type());
            }
            if (instruction.opcode() == IrOpcode.PHI) {
                require(index == phiCount++, "phis must come first in their block");
                checkPhi(instruction);
                continue;
            }
            checkOperands(instruction, reachable);
            checkInstruction(instruction, index == phiCount);
            if (instruction.opcode() == IrOpcode.CALL
                    && instruction.detail(Detail.Call.class).tail() == Detail.TailKind.MUSTTAIL) {
                CallRules.checkGuaranteedTailCall(
                        function, instruction, instructions.subList(index + 1, instructions.size()));
            }
        }
        if (current.isAddressTaken()) {
            require(block != 0, "the address of the entry block cannot be taken");
            // Only the text can do this, with the blocks %1 and %"1".
            if (!addressedNames.add(current.name())) {
                throw new UnsupportedInputException(null, "two blocks whose address is taken are named alike");
            }
        }
    }

    private static boolean mayLackResult(IrOpcode opcode) {
        return opcode == IrOpcode.STORE || opcode == IrOpcode.CALL || opcode == IrOpcode.FENCE || opcode.isTerminator();
    }

    private void checkOperands(IrInstruction instruction, boolean reachable) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            Value operand = instruction.operand(index);
            if (operand instanceof IrInstruction definition) {
                boolean dominates = definingBlock[definition.id()] == block
                        ? definition.id() < instruction.id()
                        : reachesStartOf(definition, block);
                require(dominates || !reachable, "an operand is used where its definition does not dominate");
            } else if (!(operand instanceof Constant.Scalar || operand instanceof Argument)) {
                checkOtherOperand(operand, index == 0 && instruction.opcode().isCall());
            }
        }
    }

    private static void checkOtherOperand(Value operand, boolean isCallee) {
        if (operand instanceof IrFunction named) {
            require(isCallee || !named.isIntrinsic(), "an intrinsic has no address");
        } else if (operand instanceof InlineAssembly) {
            require(isCallee, "inline assembly can only be called");
        } else if (operand instanceof Metadata.Wrapped wrapped && wrapped.value() instanceof LocalValue) {
            throw new UnsupportedInputException(null, "Lathe does not support local values as metadata here");
        } else if (operand instanceof Constant) {
            Rules.requireValueType(operand.type());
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
        ValueRules.checkFlags(phi);
        require(phi.type() != MarkerType.TOKEN, "a phi cannot merge tokens");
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
            requireType(value, phi.type(), "an incoming value");
            if (value instanceof IrInstruction definition) {
                require(
                        !graph.isReachable(from) || reachesEdge(definition, from),
                        "an incoming value is not defined on every path through its block");
            } else if (!(value instanceof Constant.Scalar)) {
                checkOtherOperand(value, false);
            }
        }
    }

    private boolean reachesEdge(IrInstruction definition, int from) {
        if (definingBlock[definition.id()] != from) {
            return reachesStartOf(definition, from);
        }
        return definition.opcode() != IrOpcode.INVOKE || definition.block(0).id() == block;
    }

    private void checkInstruction(IrInstruction instruction, boolean followsPhis) {
        switch (instruction.opcode()) {
            case LOAD, STORE -> MemoryRules.checkLoadOrStore(instruction, layout);
            case CALL -> CallRules.check(instruction);
            case ALLOCA -> MemoryRules.checkAlloca(instruction, layout);
            case FENCE -> MemoryRules.checkFence(instruction);
            case CMPXCHG -> MemoryRules.checkCompareExchange(instruction, layout);
            case ATOMICRMW -> MemoryRules.checkAtomicUpdate(instruction, layout);
            case VA_ARG -> {
                MemoryRules.requireAddress(instruction.operand(0));
                IrTypes.requireSized(instruction.type());
            }
            case LANDINGPAD -> checkLandingPad(instruction, followsPhis);
            case RET, BR, SWITCH, INDIRECTBR, INVOKE, CALLBR, RESUME, UNREACHABLE -> checkTerminator(instruction);
            default -> ValueRules.check(instruction);
        }
    }

    private void checkLandingPad(IrInstruction pad, boolean followsPhis) {
        require(
                followsPhis && block != 0,
                "a landingpad must be the first instruction after the phis of an unwind block");
        require(function.personality() != null, "a function with a landingpad needs a personality");
        require(
                pad.operandCount() > 0 || pad.detail(Detail.Clauses.class).cleanup(),
                "a landingpad needs a clause or 'cleanup'");
        for (int index = 0; index < pad.operandCount(); index++) {
            IrType type = pad.operand(index).type();
            require(
                    pad.operand(index) instanceof Constant
                            && (type instanceof ArrayType array ? array.element() : type) instanceof PointerType,
                    "a clause must be a constant pointer, or an array of them");
        }
    }

    private void checkTerminator(IrInstruction terminator) {
        switch (terminator.opcode()) {
            case BR -> {
                if (terminator.operandCount() > 0) {
                    requireType(terminator.operand(0), IntegerType.I1, "the condition");
                }
            }
            case RET -> checkReturn(terminator);
            case SWITCH -> checkSwitch(terminator);
            case INDIRECTBR -> MemoryRules.requireAddress(terminator.operand(0));
            case INVOKE, CALLBR -> CallRules.check(terminator);
            case RESUME -> require(function.personality() != null, "a function with a resume needs a personality");
            default -> {}
        }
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

    private void checkReturn(IrInstruction instruction) {
        IrType expected = function.signature().type().result();
        IrType actual = instruction.operandCount() == 0
                ? MarkerType.VOID
                : instruction.operand(0).type();
        if (!actual.equals(expected)) {
            throw new InvalidInputException(null, "the function returns '" + expected + "', not '" + actual + "'");
        }
    }

    private static void checkSwitch(IrInstruction instruction) {
        IrType type = instruction.operand(0).type();
        require(type instanceof IntegerType, "a switch takes an integer");
        Set<Number> seen = HashSet.newHashSet(instruction.operandCount());
        for (int index = 1; index < instruction.operandCount(); index++) {
            requireType(instruction.operand(index), type, "a case");
            if (!(instruction.operand(index) instanceof Constant.Scalar value)) {
                throw new InvalidInputException(null, "a case must be an integer constant");
            }
            if (!seen.add(value.wide() != null ? value.wide() : Long.valueOf(value.bits()))) {
                throw new InvalidInputException(null, "the switch has two cases for " + value.signedValue());
            }
        }
    }
}
