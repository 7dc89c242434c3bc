package dev.lathe.translate;

import static dev.lathe.translate.Summary.CONSTANT;
import static dev.lathe.translate.Summary.LOCAL;
import static dev.lathe.translate.Summary.UNKNOWN;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Value;
import dev.lathe.ir.verify.FlowGraph;
import dev.lathe.support.DominatorTree;
import dev.lathe.support.FixedList;
import dev.lathe.translate.Summary.Heat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sums up one body in a single pass.
 *
 * <p>The size is a guess at what is left after optimizing. It follows each value that depends on nothing but one
 * parameter, and charges that parameter with the instructions, and with the ways of a branch, that a constant would
 * remove.
 */
final class Summarizer {
    private final IrFunction function;
    private final Body body;
    private final BodyOrder order;
    private final DataLayout layout;
    private final Summary summary;
    /** By value id. */
    private final int[] origins;
    /** By value id: whether it points into a stack object of this body's own. */
    private final BitSet pointsToStack = new BitSet();

    private final int[] blockSizes;
    private final List<IrBlock> decidedByParameter = new ArrayList<>(0);
    private final Consumer<IrFunction> escape;

    Summarizer(IrFunction function, Body body, BodyOrder order, DataLayout layout) {
        this.function = function;
        this.body = body;
        this.order = order;
        this.layout = layout;
        summary = new Summary(body);
        origins = new int[body.valueCount()];
        blockSizes = new int[body.blocks().size()];
        escape = summary.escaping::add;
    }

    Summary summarize() {
        for (int index = 0; index < body.arguments().size(); index++) {
            origins[index] = index + 1;
        }
        for (IrBlock block : body.blocks()) {
            summary.needsOwnFrame |= block.isAddressTaken();
        }
        if (Instrumentation.isAskedBy(function.signature().attributes())) {
            summary.effects = Summary.ANY_EFFECT;
        }
        findHeats();
        for (int position = 0; position < order.size(); position++) {
            IrBlock block = order.block(position);
            FixedList<IrInstruction> instructions = block.instructions();
            for (int index = 0; index < instructions.size(); index++) {
                blockSizes[block.id()] += examine(instructions.get(index), block);
            }
            summary.size += blockSizes[block.id()];
        }
        if (!decidedByParameter.isEmpty()) {
            chargeBranches();
        }
        return summary;
    }

    /** A block is cold if only exceptions reach it, or if it cannot lead to a return. */
    private void findHeats() {
        Heat[] heats = summary.heats;
        Arrays.fill(heats, Heat.COLD);
        heats[0] = Heat.ORDINARY;
        int loopEnd = -1;
        for (int position = 0; position < order.size(); position++) {
            IrBlock block = order.block(position);
            loopEnd = order.isLoopHeader(block) ? Math.max(loopEnd, order.endOfLoop(block)) : loopEnd;
            if (heats[block.id()] != Heat.COLD) {
                heats[block.id()] = position <= loopEnd ? Heat.IN_LOOP : Heat.ORDINARY;
                for (int index = 0; index < normalSuccessors(block); index++) {
                    int successor = block.terminator().block(index).id();
                    heats[successor] = heats[successor] == Heat.COLD ? Heat.ORDINARY : heats[successor];
                }
            }
        }
        for (int position = order.size() - 1; position > 0; position--) {
            IrBlock block = order.block(position);
            boolean doomed = block.terminator().opcode() != IrOpcode.RET;
            for (int index = 0; index < normalSuccessors(block); index++) {
                doomed &= heats[block.terminator().block(index).id()] == Heat.COLD;
            }
            heats[block.id()] = doomed ? Heat.COLD : heats[block.id()];
        }
    }

    private static int normalSuccessors(IrBlock block) {
        return block.terminator().opcode() == IrOpcode.INVOKE
                ? 1
                : block.terminator().blockCount();
    }

    /** Gives the instruction's size. */
    private int examine(IrInstruction instruction, IrBlock block) {
        boolean calls = instruction.opcode() == IrOpcode.CALL || instruction.opcode() == IrOpcode.INVOKE;
        for (int index = calls && instruction.operand(0) instanceof IrFunction ? 1 : 0;
                index < instruction.operandCount();
                index++) {
            if (!(instruction.operand(index) instanceof LocalValue)) {
                Survey.findFunctions(instruction.operand(index), escape);
            }
        }
        return switch (instruction.opcode()) {
            case CALL, INVOKE -> call(instruction, block);
            case ALLOCA -> allocate(instruction, block);
            case LOAD -> access(instruction, instruction.operand(0), Summary.READS);
            case STORE -> access(instruction, instruction.operand(1), Summary.WRITES);
            case BR, SWITCH -> branch(instruction, block);
            case GETELEMENTPTR -> address(instruction);
            case BITCAST, TRUNC, PTRTOINT, INTTOPTR, EXTRACTVALUE, INSERTVALUE, FREEZE -> compute(instruction, 0);
            case PHI, UNREACHABLE -> 0;
            case RET -> {
                summary.returns = true;
                yield 0;
            }
            case LANDINGPAD, RESUME -> {
                summary.handlesExceptions = true;
                summary.effects |= Summary.ANY_EFFECT;
                yield 2;
            }
            case FENCE, CMPXCHG, ATOMICRMW, VA_ARG, CALLBR, INDIRECTBR -> {
                summary.needsOwnFrame |= instruction.opcode() == IrOpcode.INDIRECTBR;
                summary.effects |= Summary.READS | Summary.WRITES;
                yield 2;
            }
            default -> compute(instruction, 1);
        };
    }

    private int originOf(Value value) {
        return value instanceof LocalValue local ? origins[local.id()] : CONSTANT;
    }

    private boolean pointsToStack(Value value) {
        return value instanceof LocalValue local && pointsToStack.get(local.id());
    }

    private int compute(IrInstruction instruction, int size) {
        int origin = CONSTANT;
        for (int index = 0; index < instruction.operandCount() && origin != UNKNOWN; index++) {
            int other = originOf(instruction.operand(index));
            if (other != CONSTANT) {
                origin = other != LOCAL && (origin == CONSTANT || origin == other) ? other : UNKNOWN;
            }
        }
        origins[instruction.id()] = origin;
        if (origin > 0) {
            summary.savedIfConstant[origin - 1] += size;
        }
        return origin == CONSTANT ? 0 : size;
    }

    private int allocate(IrInstruction alloca, IrBlock block) {
        pointsToStack.set(alloca.id());
        if (block.id() != 0 || !MemoryInstructions.hasFixedSize(alloca, layout)) {
            summary.movesStackPointer = true;
            return Summary.costOfCall(0);
        }
        long count = ((Constant.Scalar) alloca.operand(0)).bits();
        summary.frameBytes += count * layout.allocationSize(alloca.allocation().elementType());
        origins[alloca.id()] = LOCAL;
        return 0;
    }

    private int address(IrInstruction instruction) {
        pointsToStack.set(instruction.id(), pointsToStack(instruction.operand(0)));
        int variables = 0;
        for (int index = 1; index < instruction.operandCount(); index++) {
            variables += originOf(instruction.operand(index)) == CONSTANT ? 0 : 1;
        }
        origins[instruction.id()] = variables == 0 ? originOf(instruction.operand(0)) : UNKNOWN;
        return variables;
    }

    private int access(IrInstruction instruction, Value address, int effect) {
        Detail.Access access = instruction.access();
        if (access.isVolatile() || access.ordering() != Ordering.NOT_ATOMIC) {
            summary.effects |= Summary.READS | Summary.WRITES;
            return 1;
        }
        summary.effects |= pointsToStack(address) ? 0 : effect;
        int origin = originOf(address);
        if (origin > 0) {
            summary.savedIfLocal[origin - 1]++;
        }
        return origin == LOCAL ? 0 : 1;
    }

    private int branch(IrInstruction terminator, IrBlock block) {
        if (terminator.operandCount() == 0) {
            return 0;
        }
        if (originOf(terminator.operand(0)) > 0) {
            decidedByParameter.add(block);
        }
        return terminator.blockCount() - 1;
    }

    private int call(IrInstruction call, IrBlock block) {
        Detail.Call detail = call.callDetail();
        Attributes attributes = detail.signature().attributes();
        summary.needsOwnFrame |= !detail.bundles().isEmpty()
                && !MapArguments.bundle(call, MapArguments.DEOPT).tag().isEmpty();
        summary.needsOwnFrame |= detail.tail() == Detail.TailKind.MUSTTAIL || Calls.returnsTwice(call);
        if (!(call.operand(0) instanceof IrFunction callee)) {
            summary.effects |= effectsStatedBy(attributes);
            return call.operand(0) instanceof InlineAssembly ? assembly() : Summary.costOfCall(detail.argumentCount());
        }
        if (callee.isIntrinsic()) {
            return intrinsic(call, callee);
        }

        if (callee.isDeclaration()) {
            summary.effects |= effectsStatedBy(attributes)
                    & effectsStatedBy(callee.signature().attributes());
        } else {
            int[] arguments = new int[detail.argumentCount()];
            for (int index = 0; index < arguments.length; index++) {
                arguments[index] = originOf(call.operand(1 + index));
            }
            summary.sites.add(new Summary.Site(call, callee, summary.heats[block.id()], arguments));
        }
        return Summary.costOfCall(detail.argumentCount());
    }

    private int assembly() {
        summary.effects |= Summary.READS | Summary.WRITES;
        return 2;
    }

    static int effectsStatedBy(Attributes attributes) {
        int memory = switch (attributes.value("memory")) {
            case "none" -> 0;
            case "read", "argmem: read" -> Summary.READS;
            default -> Summary.READS | Summary.WRITES;
        };
        return memory | (attributes.has("nounwind") ? 0 : Summary.UNWINDS);
    }

    private int intrinsic(IrInstruction call, IrFunction callee) {
        String name = callee.name();
        if (name.startsWith("llvm.lifetime.") || name.equals("llvm.assume")) {
            return 0;
        }
        if (StackMapCalls.handles(callee)) {
            // A record belongs to the function that it is written in.
            summary.needsOwnFrame = true;
            summary.effects |= Summary.ANY_EFFECT;
            return 1;
        }
        if (name.startsWith("llvm.expect.") && call.operandCount() > 1) {
            origins[call.id()] = originOf(call.operand(1));
            return 0;
        }
        summary.needsOwnFrame |= name.startsWith("llvm.va_start")
                || name.startsWith("llvm.eh.sjlj.")
                || name.equals("llvm.eh.unwind.init");
        // The frame that these look at is the caller's once they are inlined, which only alwaysinline may ask for.
        summary.needsOwnFrame |= (name.contains("returnaddress") || name.startsWith("llvm.frameaddress"))
                && !function.signature().attributes().has("alwaysinline");
        if (name.startsWith("llvm.mem") && call.operandCount() > 3 && pointsToStack(call.operand(1))) {
            boolean isVolatile =
                    !(call.operand(call.operandCount() - 1) instanceof Constant.Scalar flag && flag.bits() == 0);
            summary.effects |= isVolatile ? Summary.READS | Summary.WRITES : Summary.READS;
            return 2;
        }
        summary.effects |= effectsStatedBy(callee.signature().attributes()) & ~Summary.UNWINDS;
        return name.startsWith("llvm.mem") ? 3 : 1;
    }

    /** A constant leaves one way of a branch. The others take with them what only they lead to, once. */
    private void chargeBranches() {
        FlowGraph graph = new FlowGraph(body.blocks());
        DominatorTree dominators = graph.dominators();
        int[] sizesBelow = blockSizes.clone();
        for (int position = order.size() - 1; position > 0; position--) {
            int block = order.block(position).id();
            sizesBelow[dominators.parent(block)] += sizesBelow[block];
        }
        for (IrBlock block : decidedByParameter) {
            IrInstruction terminator = block.terminator();
            int total = 0;
            int largest = 0;
            for (int index = 0; index < terminator.blockCount(); index++) {
                int successor = terminator.block(index).id();
                int size = graph.predecessorCount(successor) == 1 ? sizesBelow[successor] : 0;
                total += size;
                largest = Math.max(largest, size);
            }
            int kept = terminator.blockCount() == 2 ? (largest + total / 2) / 2 : total / terminator.blockCount();
            summary.savedIfConstant[originOf(terminator.operand(0)) - 1] += total - kept + terminator.blockCount() - 1;
        }
    }
}
