package dev.lathe.optimize;

import dev.lathe.analysis.BitAnalysis;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.debug.Renaming;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a small innermost loop that runs a known, small number of times by that many copies of its body. It needs
 * generic SSA and rotated loops. The constants that appear often let local arrays become registers, and may leave the
 * enclosing loop small enough to go next.
 */
public final class LoopUnrolling {
    private static final int MOST_TRIPS = 32;
    /** Of all copies together. */
    private static final int LARGEST_RESULT = 150;

    private static final int MOST_ROUNDS = 3;

    private record Plan(List<Block> blocks, Edge entry, Edge backEdge, int trips) {}

    private final MachineFunction function;
    private final Plan plan;
    private final Block header;
    private final @Nullable Renaming variables;

    private LoopUnrolling(MachineFunction function, Plan plan, @Nullable Renaming variables) {
        this.variables = variables;
        this.function = function;
        this.plan = plan;
        this.header = plan.blocks.getFirst();
    }

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        for (int round = 0; round < MOST_ROUNDS && !function.attributes().has("optsize"); round++) {
            List<Plan> plans = new ArrayList<>();
            for (Loop loop : Loops.of(function).all()) {
                Plan plan = loop.isInnermost() ? planFor(loop) : null;
                if (plan != null) {
                    plans.add(plan);
                }
            }
            if (plans.isEmpty()) {
                return;
            }
            Renaming variables = Renaming.of(function);
            for (Plan plan : plans) {
                new LoopUnrolling(function, plan, variables).unroll();
            }
            context.statistics().add("optimize.loops-unrolled", plans.size());
            Cleanup.run(context);
            ValueNumbering.run(context);
        }
    }

    private static @Nullable Plan planFor(Loop loop) {
        Edge entry = loop.onlyEntry();
        Edge backEdge = loop.onlyBackEdge();
        int trips = entry == null || backEdge == null || !entry.canTakeMoves() ? 0 : tripCount(loop, backEdge);
        if (entry == null || backEdge == null || trips == 0 || loop.exits().size() != 1) {
            return null;
        }
        // The increment and the test disappear.
        int size = -2;
        for (Block block : loop.blocks()) {
            size += BlockCopier.sizeOf(block, LARGEST_RESULT + 2) + (block == backEdge.from() ? 0 : 1);
        }
        return (long) size * trips <= LARGEST_RESULT ? new Plan(loop.blocks(), entry, backEdge, trips) : null;
    }

    /** Runs the counter. Gives 0 if that cannot be done, or takes too long. */
    private static int tripCount(Loop loop, Edge backEdge) {
        Instruction branch = backEdge.from().terminator();
        if (branch.operation() != Operation.BRANCH
                || branch.source(0).operation() != Operation.COMPARE
                || loop.contains(backEdge.from().successor(1 - backEdge.successorIndex()))) {
            return 0;
        }
        Instruction compare = branch.source(0);
        Instruction tested = compare.source(1);
        boolean testsNext = tested.operation() == Operation.ADD;
        Induction counter = Induction.of(testsNext ? tested.source(1) : tested, loop);
        RegisterTable registers = branch.function().registers();
        if (counter == null
                || (testsNext && tested != counter.increment())
                || !BitAnalysis.covers(compare.type(1))
                || !registers.isConstant(counter.start())
                || !registers.isConstant(counter.step())
                || !registers.isConstant(compare.register(2))) {
            return 0;
        }
        long step = registers.constantValue(counter.step());
        long value = registers.constantValue(counter.start()) + (testsNext ? step : 0);
        Verdict goesOn = Verdict.of(backEdge.successorIndex() == 0);
        for (int trips = 1; trips <= MOST_TRIPS; trips++) {
            ValueRange exactly = new ValueRange(value, 0, compare.type(1).bits());
            if (exactly.decide(compare.predicate(), registers.constantValue(compare.register(2))) != goesOn) {
                return trips;
            }
            value += step;
        }
        return 0;
    }

    /** The original blocks make the last trip, so the uses after the loop stay right. */
    private void unroll() {
        Edge arrival = plan.entry;
        for (int trip = 1; trip < plan.trips; trip++) {
            arrival = copyTrip(arrival);
        }
        ControlFlowEdits.jumpAlong(plan.backEdge.from().successorEdge(1 - plan.backEdge.successorIndex()));
    }

    /** Puts a copy of the body on the edge that enters the loop, and gives the edge that enters it now. */
    private Edge copyTrip(Edge arrival) {
        BlockCopier copier = new BlockCopier(function);
        Map<Block, Block> copies = new HashMap<>();
        for (Block block : plan.blocks) {
            copies.put(block, function.newBlock());
        }
        Map<Edge, Edge> originalEdges = new HashMap<>();
        for (Block block : plan.blocks) {
            Block copy = Objects.requireNonNull(copies.get(block));
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.isPhi() && block == header) {
                    copier.substitute(cursor.result(), cursor.phiInput(arrival));
                } else {
                    addInputs(copier.copy(cursor, copy), cursor, copier, originalEdges);
                }
            }
            if (variables != null) {
                copier.rename(variables, copy);
            }
            for (int index = 0; block != plan.backEdge.from() && index < block.successorCount(); index++) {
                Edge edge = block.successorEdge(index);
                originalEdges.put(
                        copy.addSuccessor(Objects.requireNonNull(copies.get(edge.to())), edge.probability()), edge);
            }
        }
        Block lastCopy = Objects.requireNonNull(copies.get(plan.backEdge.from()));
        Builder builder = new Builder(function).before(lastCopy.terminator());
        Edge onward = builder.jump(header);
        lastCopy.terminator().erase();
        for (Instruction phi = header.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            phi.addOperand(Operand.use(copier.substituteOf(phi.phiInput(plan.backEdge))));
        }
        arrival.redirect(Objects.requireNonNull(copies.get(header)));
        return onward;
    }

    /** The body has no cycle, so the edges to a copied block and the values that come by them are there already. */
    private static void addInputs(
            Instruction copy, Instruction original, BlockCopier copier, Map<Edge, Edge> originalEdges) {
        for (int index = 0; copy.isPhi() && index < copy.block().predecessorCount(); index++) {
            Edge edge = Objects.requireNonNull(originalEdges.get(copy.block().predecessorEdge(index)));
            copy.addOperand(Operand.use(copier.substituteOf(original.phiInput(edge))));
        }
    }
}
