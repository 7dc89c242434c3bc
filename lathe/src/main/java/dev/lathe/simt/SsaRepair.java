package dev.lathe.simt;

import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import dev.lathe.transform.SsaUpdater;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Restores SSA after edges have been led through flow blocks.
 *
 * <p>A phi whose edges are moved becomes a variable that its old predecessors assign, and a definition that no longer
 * dominates a use becomes one too. A register of the wave takes the latest assignment on the wave's path. A register
 * with a value for each lane only needs that on the lane's path, so it is undefined on more edges, and lives shorter.
 */
final class SsaRepair {
    private record Variable(Block block, int register, List<Block> sources, IntList values) {}

    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder builder;
    private final IntPredicate isPerLane;
    private final int firstFlowId;
    private final SsaUpdater updater;
    private final List<Variable> variables = new ArrayList<>();

    /** Blocks with an id of {@code firstFlowId} or more are flow blocks. */
    SsaRepair(MachineFunction function, IntPredicate isPerLane, int firstFlowId) {
        this.function = function;
        this.isPerLane = isPerLane;
        this.firstFlowId = firstFlowId;
        registers = function.registers();
        builder = new Builder(function);
        updater = new SsaUpdater(function);
    }

    /** Takes the phis out of a block, before the first change to the edges that lead there. */
    void detachPhis(Block block) {
        List<Block> sources = new ArrayList<>();
        for (int index = 0; block.hasPhis() && index < block.predecessorCount(); index++) {
            sources.add(block.predecessor(index));
        }
        for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = block.first()) {
            IntList values = new IntList();
            for (int index = 1; index < phi.operandCount(); index++) {
                values.add(phi.register(index));
            }
            variables.add(new Variable(block, phi.result(), sources, values));
            phi.erase();
        }
    }

    void finish() {
        // One variable may be another's input, so each keeps its register until all have their phis.
        List<Instruction> copies = new ArrayList<>();
        for (Variable variable : variables) {
            int value = valueOf(variable);
            copies.add(
                    builder.at(variable.block, variable.block.firstOrdinary()).copy(variable.register, value));
        }
        Dominators dominators = Dominators.of(function);
        Loops loops = Loops.of(function);
        for (int register = registers.limit() - 1; register > 0; register--) {
            if (registers.isDefined(register) && !registers.isLeaf(register)) {
                repairUses(register, dominators, loops);
            }
        }
        for (Instruction copy : copies) {
            if (registers.registerClass(copy.result()) == registers.registerClass(copy.register(1))) {
                copy.replaceWith(copy.register(1));
            }
        }
        for (Block block : function.blocks()) {
            if (block.id() >= firstFlowId) {
                dropNeedlessPhis(block, dominators);
            }
        }
    }

    /** A phi of one value and of undefined ones would be a second name for a value that may still be live. */
    private void dropNeedlessPhis(Block flow, Dominators dominators) {
        for (Instruction phi = flow.first(); phi != null && phi.isPhi(); ) {
            Instruction next = phi.next();
            Set<Integer> values = new HashSet<>();
            for (int index = 1; index < phi.operandCount(); index++) {
                if (phi.source(index).operation() != Operation.UNDEFINED) {
                    values.add(phi.register(index));
                }
            }
            Instruction only =
                    values.size() == 1 ? registers.definition(values.iterator().next()) : phi;
            if (!only.isIn(flow) && dominators.dominates(only, phi)) {
                phi.replaceWith(values.iterator().next());
            }
            phi = next;
        }
    }

    private int valueOf(Variable variable) {
        updater.begin(variable.register);
        if (isPerLane.test(variable.register)) {
            forgetBeforeFlows(variable);
        }
        for (int index = 0; index < variable.values.size(); index++) {
            updater.define(variable.sources.get(index), variable.values.get(index));
        }
        return updater.valueAtStart(variable.block);
    }

    /** A lane passes only flow blocks between an assignment and the phi's block. */
    private void forgetBeforeFlows(Variable variable) {
        int undefined = builder.undefined(registers.type(variable.register));
        Set<Block> seen = new HashSet<>();
        List<Block> pending = new ArrayList<>(List.of(variable.block));
        while (!pending.isEmpty()) {
            Block block = pending.removeLast();
            for (int index = 0; index < block.predecessorCount(); index++) {
                Block predecessor = block.predecessor(index);
                if (predecessor.id() < firstFlowId) {
                    updater.define(predecessor, undefined);
                } else if (seen.add(predecessor)) {
                    pending.add(predecessor);
                }
            }
        }
    }

    private void repairUses(int register, Dominators dominators, Loops loops) {
        Block home = registers.definition(register).block();
        List<Instruction> users = new ArrayList<>();
        IntList indices = new IntList();
        for (int use = 0; use < registers.useCount(register); use++) {
            Instruction user = registers.user(register, use);
            if (!dominators.dominates(home, user.useBlock(registers.useOperandIndex(register, use)))) {
                users.add(user);
                indices.add(registers.useOperandIndex(register, use));
            }
        }
        if (users.isEmpty()) {
            return;
        }
        updater.begin(register);
        // No lane repeats a loop between the definition and a use.
        for (Loop loop = loops.loopOf(home); loop != null && isPerLane.test(register); loop = loop.parent()) {
            updater.define(loop.header(), builder.undefined(registers.type(register)));
        }
        updater.define(home, register);
        for (int use = 0; use < users.size(); use++) {
            updater.rewrite(users.get(use), indices.get(use));
        }
    }
}
