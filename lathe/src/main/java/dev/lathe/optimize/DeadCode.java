package dev.lathe.optimize;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import dev.lathe.transform.Phis;
import java.util.ArrayList;
import java.util.List;

/**
 * Erases the instructions that nothing with an effect depends on, cycles of phis and of arithmetic among them, and
 * replaces phis that merge only one value. It needs SSA, and works in every stage.
 *
 * <pre>
 * loop:
 *   %i = phi [0, entry], [%next, loop]      =>   loop:
 *   %next = add %i, 1
 * </pre>
 */
public final class DeadCode {
    private final MachineFunction function;
    private final RegisterTable registers;
    private final boolean[] needed;
    private final List<Instruction> pending = new ArrayList<>();

    private DeadCode(MachineFunction function) {
        this.function = function;
        this.registers = function.registers();
        this.needed = new boolean[function.instructionIdLimit()];
    }

    public static void run(PassContext context) {
        ControlFlowEdits.removeUnreachableBlocks(context.function());
        new DeadCode(context.function()).sweep();
    }

    private void sweep() {
        List<Block> blocks = BlockOrder.of(function).blocks();
        for (int index = 0; index < blocks.size(); index++) {
            replaceSingleValuedPhis(blocks.get(index));
        }
        for (int index = 0; index < blocks.size(); index++) {
            for (Instruction cursor = blocks.get(index).first(); cursor != null; cursor = cursor.next()) {
                if (hasEffect(cursor)) {
                    markWithSources(cursor);
                }
            }
        }
        for (int index = 0; index < blocks.size(); index++) {
            eraseUnmarked(blocks.get(index));
        }
    }

    private void replaceSingleValuedPhis(Block block) {
        Instruction phi = block.first();
        while (phi != null && phi.isPhi()) {
            Instruction next = phi.next();
            int value = Phis.onlyValue(phi);
            if (value != Operand.NO_REGISTER
                    && registers.type(value) == phi.type(0)
                    && registers.constrainAndReplaceUses(phi.result(), value)) {
                phi.erase();
            }
            phi = next;
        }
    }

    private static boolean hasEffect(Instruction instruction) {
        if (instruction.hasSideEffects() || instruction.has(Property.WRITES_MEMORY)) {
            return true;
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isPhysical(operand) && Operand.isDefinition(operand)) {
                return true;
            }
        }
        return false;
    }

    private void markWithSources(Instruction root) {
        mark(root);
        while (!pending.isEmpty()) {
            Instruction instruction = pending.removeLast();
            for (int index = 0; index < instruction.operandCount(); index++) {
                if (Operand.isVirtualUse(instruction.operand(index))) {
                    mark(instruction.source(index));
                }
            }
            if (instruction.has(Property.READS_FLAGS)) {
                markFlagsProducer(instruction);
            }
        }
    }

    /** A needed reader on the way has the same producer, and sees to it. */
    private void markFlagsProducer(Instruction reader) {
        for (Instruction cursor = reader.previous(); cursor != null; cursor = cursor.previous()) {
            if (cursor.has(Property.WRITES_FLAGS) || (cursor.has(Property.READS_FLAGS) && needed[cursor.id()])) {
                mark(cursor);
                return;
            }
        }
    }

    private void mark(Instruction instruction) {
        if (!needed[instruction.id()]) {
            needed[instruction.id()] = true;
            pending.add(instruction);
        }
    }

    private void eraseUnmarked(Block block) {
        Instruction cursor = block.first();
        while (cursor != null) {
            Instruction next = cursor.next();
            if (!needed[cursor.id()]) {
                cursor.erase();
            }
            cursor = next;
        }
    }
}
