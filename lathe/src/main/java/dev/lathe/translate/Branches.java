package dev.lathe.translate;

import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates the terminators that stay within the function. Each has one edge for each distinct target. */
final class Branches {
    private final Translation translation;
    private final Builder builder;
    private final RegisterTable registers;
    private final Values values;
    private final Entrances entrances;

    Branches(Translation translation, Values values, Entrances entrances) {
        this.translation = translation;
        this.values = values;
        this.entrances = entrances;
        builder = translation.builder;
        registers = translation.registers;
    }

    void branch(IrInstruction branch, IrBlock from) {
        if (branch.blockCount() == 1 || branch.block(0) == branch.block(1)) {
            entrances.jump(from, branch.block(0));
            return;
        }
        int condition = values.of(branch, 0);
        if (translation.prunes && registers.isConstant(condition)) {
            entrances.jump(from, branch.block(registers.isConstant(condition, 0) ? 1 : 0));
            return;
        }
        float[] shares = statedShares(branch);
        Block ifTrue = entrances.arrive(from, branch.block(0));
        Block ifFalse = entrances.arrive(from, branch.block(1));
        builder.branch(condition, ifTrue, ifFalse, shares == null ? 0.5f : shares[0])
                .setFlags(Expectations.predictability(branch));
    }

    private float @Nullable [] statedShares(IrInstruction terminator) {
        float[] shares = translation.level == 0 ? null : Expectations.sharesOfSuccessors(terminator);
        if (shares != null) {
            translation.branches.markKnown(builder.block());
        }
        return shares;
    }

    void multiway(IrInstruction choice, IrBlock from) {
        int value = values.of(choice, 0);
        if (choice.blockCount() == 1 || (translation.prunes && registers.isConstant(value))) {
            entrances.jump(from, targetFor(choice, value));
            return;
        }
        Block block = builder.block();
        float[] shares = statedShares(choice);
        Map<IrBlock, Edge> edges = new HashMap<>();
        Instruction instruction = builder.emit(Operation.SWITCH, use(value));
        for (int index = 0; index < choice.blockCount(); index++) {
            Edge edge = edges.get(choice.block(index));
            if (edge == null) {
                edge = block.addSuccessor(entrances.arrive(from, choice.block(index)), 0);
                edges.put(choice.block(index), edge);
            }
            edge.setProbability(edge.probability() + (shares == null ? 1f / choice.blockCount() : shares[index]));
            if (edge.successorIndex() > 0) {
                instruction.addOperand(use(values.of(choice, index)));
                instruction.addOperand(Operand.immediate(edge.successorIndex()));
            }
        }
    }

    private IrBlock targetFor(IrInstruction choice, int constant) {
        for (int index = 1; index < choice.blockCount(); index++) {
            if (values.of(choice, index) == constant) {
                return choice.block(index);
            }
        }
        return choice.block(0);
    }

    void indirect(IrInstruction jump, IrBlock from) {
        if (jump.blockCount() == 0) {
            builder.emit(Operation.UNREACHABLE);
            return;
        }
        Block block = builder.block();
        builder.emit(Operation.INDIRECT_JUMP, use(values.of(jump, 0)));
        Set<IrBlock> targets = new LinkedHashSet<>();
        for (int index = 0; index < jump.blockCount(); index++) {
            targets.add(jump.block(index));
        }
        for (IrBlock target : targets) {
            Block successor = entrances.arrive(from, target);
            block.addSuccessor(successor, 1f / targets.size(), Edge.Kind.INDIRECT);
            successor.setLabel(translation.references.labelOf(target));
        }
    }
}
