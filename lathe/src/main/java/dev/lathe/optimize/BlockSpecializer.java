package dev.lathe.optimize;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.debug.Renaming;
import dev.lathe.support.IntList;
import dev.lathe.transform.SsaUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Gives an edge a copy of the block that it leads to, and repairs SSA. Jump threading and loop rotation both do that.
 */
final class BlockSpecializer {

    private final MachineFunction function;
    private final RegisterTable registers;
    private final SsaUpdater updater;
    private final @Nullable Renaming variables;

    BlockSpecializer(MachineFunction function) {
        this.function = function;
        this.registers = function.registers();
        this.updater = new SsaUpdater(function);
        this.variables = Renaming.of(function);
    }

    /** Not once the budget is spent, nor where the block takes its own values from an earlier run. */
    boolean canCopy(Edge edge) {
        for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            if (registers.definition(phi.phiInput(edge)).isIn(edge.to())) {
                return false;
            }
        }
        return !updater.isExhausted()
                && edge.from() != edge.to()
                && edge.canTakeMoves()
                && edge.from().terminator().has(Property.TERMINATOR);
    }

    /** If {@code onlyExit} is given, the copy does not branch but jumps along that edge of the original. */
    void copy(Edge edge, @Nullable Edge onlyExit) {
        Block original = edge.to();
        Block copy = function.newBlock();
        BlockCopier copier = new BlockCopier(function);
        for (Instruction cursor = original.first(); cursor != null; cursor = cursor.next()) {
            if (cursor.isPhi()) {
                copier.substitute(cursor.result(), cursor.phiInput(edge));
            } else if (onlyExit == null || !cursor.isTerminator()) {
                copier.copy(cursor, copy);
            } else {
                new Builder(function).before(cursor).atEnd(copy).emit(Operation.JUMP);
            }
        }
        for (int index = 0; index < original.successorCount(); index++) {
            Edge exit = original.successorEdge(index);
            if (onlyExit == null || exit == onlyExit) {
                copy.addSuccessor(exit.to(), onlyExit == null ? exit.probability() : 1);
                for (Instruction phi = exit.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
                    phi.addOperand(Operand.use(copier.substituteOf(phi.phiInput(exit))));
                }
            }
        }
        edge.redirect(copy);
        repairUses(original, copy, copier);
    }

    private void repairUses(Block original, Block copy, BlockCopier copier) {
        IntList results = new IntList();
        for (Instruction cursor = original.first(); cursor != null; cursor = cursor.next()) {
            for (int index = 0; index < cursor.operandCount(); index++) {
                if (Operand.isVirtualDefinition(cursor.operand(index))) {
                    results.add(cursor.register(index));
                }
            }
        }
        for (int index = 0; index < results.size(); index++) {
            int result = results.get(index);
            updater.begin(result);
            updater.define(original, result);
            updater.define(copy, copier.substituteOf(result));
            updater.rewriteUsesOutside(original, result);
            if (variables != null) {
                variables.fork(original, result, copy, copier.substituteOf(result), updater::knownAtStart);
            }
        }
    }
}
