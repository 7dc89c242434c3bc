package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.List;

/**
 * Simplifies generic instructions one at a time, and erases those that are dead. It needs SSA. Once the function is
 * legal it makes only what the target has.
 *
 * <p>Blocks are visited in reverse postorder, so operands are simplified before their users. A branch on a constant
 * loses its other edges at once, which lets constants flow through the phis that follow: that is conditional constant
 * propagation in one pass. An instruction is visited again only when an operand changes or loses its other users.
 *
 * <pre>
 * %a = add %x, 3
 * %b = add %a, 5        =>   %a = add %x, 8
 * %c = mul %b, 4             %c = shl %a, 2
 * </pre>
 */
public final class Combiner {
    /** Visits for each instruction. Only rules that undo each other could use them up. */
    private static final int MOST_VISITS = 16;

    private final MachineFunction function;
    private final Workbench bench;
    private final Algebra rules;
    private final Folding folding;
    private final DemandedBits demandedBits;
    private final Comparisons comparisons;
    private final AccessRewrites accesses;
    private final boolean[] abandoned;
    private final boolean visitsAll;
    private long visitsLeft;
    private boolean removedEdges;

    private Combiner(PassContext context) {
        function = context.function();
        rules = new AlgebraicRules(context);
        bench = rules.bench;
        folding = new Folding(bench);
        demandedBits = new DemandedBits(bench);
        comparisons = new Comparisons(bench);
        accesses = new AccessRewrites(bench);
        abandoned = new boolean[function.blockIdLimit()];
        visitsAll = bench.isEarly() && Cleanup.isRaw(function);
        visitsLeft = (long) MOST_VISITS * function.instructionIdLimit();
    }

    public static void run(PassContext context) {
        ControlFlowEdits.removeUnreachableBlocks(context.function());
        new Combiner(context).combine();
    }

    private void combine() {
        List<Block> blocks = bench.order().blocks();
        List<Instruction> contents = new ArrayList<>();
        for (int position = 0; position < blocks.size(); position++) {
            Block block = blocks.get(position);
            if (position > 0 && block.predecessorCount() == 0) {
                abandon(block);
                continue;
            }
            // A visit may erase any instruction, the next one too.
            contents.clear();
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (visitsAll || isPromising(cursor)) {
                    contents.add(cursor);
                } else {
                    bench.markVisited(cursor);
                }
            }
            for (int index = 0; index < contents.size(); index++) {
                visit(contents.get(index));
                while (bench.hasWork()) {
                    visit(bench.nextWork());
                }
            }
        }
        if (removedEdges) {
            ControlFlowEdits.removeUnreachableBlocks(function);
        }
    }

    /**
     * In code that has been simplified before, here or by another optimizer, only what that one leaves to the back end,
     * and what translation or legalization brings in, needs a look of its own.
     */
    private boolean isPromising(Instruction instruction) {
        return switch (instruction.operation()) {
            case PHI, LOAD, CALL, JUMP, RETURN, SUBTRACT, LIFETIME_START, LIFETIME_END -> false;
            case STORE ->
                instruction.source(0).operation() == Operation.BITCAST
                        || (instruction.source(0).operation() == Operation.LOAD
                                && instruction.access().alignment()
                                        < instruction.access().size());
            case ADD -> !bench.isEarly() && instruction.source(1).operation() == Operation.ADD;
            case POINTER_ADD ->
                instruction.source(1).operation() == Operation.POINTER_ADD
                        || instruction.source(2).isPlaced();
            case BRANCH -> instruction.source(0).operation() != Operation.COMPARE;
            case COMPARE ->
                !bench.isEarly()
                        && instruction.type(1) == instruction.type(0)
                        && !instruction.source(1).has(Property.READS_MEMORY);
            case AND, XOR, TRUNCATE, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT ->
                bench.isEarly() == instruction.type(0).isVector();
            default -> true;
        };
    }

    /** Its instructions stay for now, since a cycle that is just as unreachable may use them. */
    private void abandon(Block block) {
        abandoned[block.id()] = true;
        revisitPhisAfter(block);
        block.removeSuccessors();
    }

    private void visit(Instruction instruction) {
        bench.markVisited(instruction);
        if (!instruction.isPlaced() || abandoned[instruction.block().id()] || --visitsLeft < 0) {
            return;
        }
        if (instruction.operation() == Operation.CALL ? PureCalls.isDead(instruction) : instruction.isDead()) {
            bench.erase(instruction);
        } else if (instruction.has(Property.TERMINATOR)) {
            simplifyTerminator(instruction);
        } else if (!instruction.hasSideEffects() && instruction.operation() != Operation.TARGET) {
            bench.builder.before(instruction);
            simplify(instruction);
        }
    }

    private void simplify(Instruction instruction) {
        if (instruction.has(Property.READS_MEMORY | Property.WRITES_MEMORY)) {
            accesses.simplify(instruction);
            return;
        }
        int value = folding.fold(instruction);
        if (value == NO_REGISTER && instruction.isPlaced() && isWithinRules(instruction)) {
            value = instruction.operation() == Operation.COMPARE
                    ? comparisons.simplify(instruction)
                    : demandedBits.simplify(instruction);
            if (value == NO_REGISTER && !rules.apply(instruction)) {
                value = accesses.absorbLoads(instruction);
            }
        }
        if (value != NO_REGISTER) {
            bench.replace(instruction, value);
        }
    }

    /** Rules compute with {@code long}s. Once legal, vectors have the very form that the target asked for. */
    private boolean isWithinRules(Instruction instruction) {
        if (instruction.operandCount() < 2
                || instruction.isPhi()
                || !Operand.isVirtualDefinition(instruction.operand(0))
                || !Operand.isVirtualUse(instruction.operand(1))) {
            return false;
        }
        MachineType result = instruction.type(0);
        MachineType source = instruction.type(1);
        if (instruction.operation() == Operation.BITCAST) {
            return true;
        }
        return Math.max(result.scalarBits(), source.scalarBits()) <= Long.SIZE
                && (bench.isEarly() || !(result.isVector() || source.isVector()));
    }

    private void simplifyTerminator(Instruction terminator) {
        if (terminator.operation() != Operation.BRANCH && terminator.operation() != Operation.SWITCH) {
            return;
        }
        Instruction condition = terminator.source(0);
        Edge taken = BranchFacts.edgeTaken(terminator, condition);
        if (taken != null) {
            revisitPhisAfter(terminator.block());
            ControlFlowEdits.jumpAlong(taken);
            bench.revisit(condition);
            removedEdges = true;
        } else if (terminator.operation() == Operation.BRANCH && bench.isNegation(condition)) {
            bench.setOperand(terminator, 0, condition.register(1));
            terminator.block().swapSuccessors(0, 1);
        }
    }

    private void revisitPhisAfter(Block block) {
        for (int index = 0; index < block.successorCount(); index++) {
            for (Instruction phi = block.successor(index).first(); phi != null && phi.isPhi(); phi = phi.next()) {
                bench.revisit(phi);
            }
        }
    }
}
