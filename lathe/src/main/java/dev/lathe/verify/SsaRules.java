package dev.lathe.verify;

import static dev.lathe.verify.Violation.require;

import dev.lathe.analysis.Dominators;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import java.util.List;

/** Each register has one definition, which dominates its uses, and the register table knows exactly those. */
final class SsaRules {
    private final RegisterTable registers;
    private final Dominators dominators;
    private final int[] useCounts;

    private SsaRules(MachineFunction function) {
        registers = function.registers();
        dominators = Dominators.of(function);
        useCounts = new int[registers.limit()];
    }

    static void check(MachineFunction function, List<Instruction> instructions) {
        SsaRules rules = new SsaRules(function);
        for (Instruction instruction : instructions) {
            for (int index = 0; index < instruction.operandCount(); index++) {
                if (Operand.isVirtual(instruction.operand(index))) {
                    rules.checkOperand(instruction, index);
                }
            }
        }
        for (int register = 1; register < rules.useCounts.length; register++) {
            rules.checkUseChain(register);
        }
    }

    private void checkOperand(Instruction instruction, int index) {
        int register = instruction.register(index);
        if (!registers.isDefined(register)) {
            throw new Violation(instruction, "the register table has no definition of %" + register);
        }
        Instruction definition = registers.definition(register);
        if (Operand.isDefinition(instruction.operand(index))) {
            require(definition == instruction, instruction, "a register is defined twice");
            return;
        }
        useCounts[register]++;
        if (!definition.isPlaced()) {
            require(definition.operation().isLeaf(), instruction, "an operand's definition is in no block");
        } else if (dominators.isReachable(instruction.useBlock(index))
                && !isAvailable(definition, instruction, index)) {
            throw new Violation(instruction, "the definition of operand " + index + " does not dominate it");
        }
    }

    private boolean isAvailable(Instruction definition, Instruction user, int index) {
        Block home = definition.block();
        Block where = user.useBlock(index);
        if (definition.hasFlag(InstructionFlags.ENDS_BLOCK)) {
            Edge normal = home.successorEdge(0);
            return (user.isPhi() && user.block().predecessorEdge(index - 1) == normal) || dominates(normal, where);
        }
        return home == where ? user.isPhi() || definition.comesBefore(user) : dominators.dominates(home, where);
    }

    private boolean dominates(Edge edge, Block block) {
        Block target = edge.to();
        for (int index = 0; index < target.predecessorCount(); index++) {
            Block other = target.predecessor(index);
            if (index != edge.predecessorIndex()
                    && dominators.isReachable(other)
                    && !dominators.dominates(target, other)) {
                return false;
            }
        }
        return dominators.dominates(target, block);
    }

    private void checkUseChain(int register) {
        if (registers.useCount(register) != useCounts[register]) {
            throw new Violation(null, "an instruction that is in no block, and was not erased, uses %" + register);
        }
        for (int use = 0; use < useCounts[register]; use++) {
            Instruction user = registers.user(register, use);
            int index = registers.useOperandIndex(register, use);
            if (!user.isPlaced()
                    || index >= user.operandCount()
                    || Operand.plain(user.operand(index)) != Operand.use(register)) {
                throw new Violation(null, "the list of the uses of %" + register + " is wrong");
            }
        }
    }
}
