package dev.lathe.simt;

import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Shortens the lives of the values that only the second arm of a divergent choice still needs.
 *
 * <p>The wave runs the first arm and then the second, so such a value looks live throughout the first. But the lanes
 * that run the first never need it, and they cannot change it in the others. A phi says so, and the first arm may then
 * use the value's register for its own results. If the first arm hands on an update of the value, one phi serves
 * both, and so one register.
 *
 * <pre>
 * a:    branch -> then, flow
 * flow: branch -> else, join     =>    flow: %own = phi [%x, a], [undefined, then]
 * else: use %x                         else: use %own
 * </pre>
 */
final class ElseValues {
    /** Only the lanes that come to {@code flow} straight from {@code branch} go on to its first successor. */
    record Choice(Block branch, Block flow) {
        Edge waitingEdge() {
            return Structurizer.successorEdges(branch).stream()
                    .filter(edge -> edge.to() == flow)
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** In instructions. */
    private static final int LONGEST_SEARCH = 128;

    /** In blocks. Choices may nest to any depth, and each looks at all of its arm. */
    private static final int LARGEST_ARM = 128;

    private final RegisterTable registers;
    private final Builder builder;
    private final Dominators dominators;
    private final Loops loops;
    private final IntPredicate isPerLane;

    ElseValues(MachineFunction function, IntPredicate isPerLane) {
        this.isPerLane = isPerLane;
        registers = function.registers();
        builder = new Builder(function);
        dominators = Dominators.of(function);
        loops = Loops.of(function);
    }

    void shorten(Choice choice) {
        Block arm = choice.flow.successor(0);
        if (arm.predecessorCount() > 1
                || choice.flow.successorCount() == 1
                || dominators.dominatedCount(arm) > LARGEST_ARM) {
            return;
        }
        int first = dominators.indexOf(arm);
        Set<Integer> used = new LinkedHashSet<>();
        for (Block block : dominators.preorder().subList(first, first + dominators.dominatedCount(arm))) {
            addUses(block, used);
        }
        used.removeIf(value -> !comesFromBefore(value, choice) || !endsIn(arm, value, choice.flow));
        int waiting = 1 + choice.waitingEdge().predecessorIndex();
        for (Instruction phi = choice.flow.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            int value = phi.source(waiting).operation() == Operation.UNDEFINED && isPerLane.test(phi.result())
                    ? originAmong(used, phi)
                    : Operand.NO_REGISTER;
            if (used.remove(value)) {
                passThrough(phi, waiting, value, arm);
            }
        }
        for (int value : used) {
            passThrough(newPhi(choice.flow, value), waiting, value, arm);
        }
    }

    private static void addUses(Block block, Set<Integer> used) {
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            for (int index = 0; index < cursor.operandCount(); index++) {
                if (Operand.isVirtualUse(cursor.operand(index))) {
                    used.add(cursor.register(index));
                }
            }
        }
    }

    /** The value that the first arm has computed a phi's inputs from, if a short search finds one. */
    private int originAmong(Set<Integer> values, Instruction phi) {
        List<Instruction> found = new ArrayList<>(List.of(phi));
        for (int next = 0; next < found.size() && next < LONGEST_SEARCH; next++) {
            Instruction user = found.get(next);
            for (int index = 0; index < user.operandCount(); index++) {
                if (Operand.isVirtualUse(user.operand(index)) && user.type(index) == phi.type(0)) {
                    if (values.contains(user.register(index))) {
                        return user.register(index);
                    } else if (!user.source(index).has(Property.READS_MEMORY) && !found.contains(user.source(index))) {
                        found.add(user.source(index));
                    }
                }
            }
        }
        return Operand.NO_REGISTER;
    }

    /** A mask is one register for all lanes, and what a loop does not define lives throughout it. */
    private boolean comesFromBefore(int value, Choice choice) {
        if (registers.isLeaf(value) || registers.type(value) == MachineType.I1 || !isPerLane.test(value)) {
            return false;
        }
        Block home = registers.definition(value).block();
        Loop loop = loops.loopOf(choice.flow);
        return dominators.dominates(home, choice.branch) && (loop == null || loop.contains(home));
    }

    private boolean endsIn(Block arm, int value, Block flow) {
        for (int use = 0; use < registers.useCount(value); use++) {
            Block block = registers.user(value, use).useBlock(registers.useOperandIndex(value, use));
            if (loops.indexOf(block) >= loops.indexOf(flow) && !dominators.dominates(arm, block)) {
                return false;
            }
        }
        return true;
    }

    private Instruction newPhi(Block flow, int model) {
        Instruction phi =
                builder.at(flow, flow.first()).emit(Operation.PHI, Operand.define(registers.createLike(model)));
        for (int index = 0; index < flow.predecessorCount(); index++) {
            phi.addOperand(Operand.use(builder.undefined(registers.type(model))));
        }
        return phi;
    }

    private void passThrough(Instruction phi, int waiting, int value, Block arm) {
        for (int use = registers.useCount(value) - 1; use >= 0; use--) {
            Instruction user = registers.user(value, use);
            int index = registers.useOperandIndex(value, use);
            if (dominators.dominates(arm, user.useBlock(index))) {
                user.setRegister(index, phi.result());
            }
        }
        phi.setRegister(waiting, value);
    }
}
