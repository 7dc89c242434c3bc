package dev.lathe.optimize;

import dev.lathe.analysis.Dominators;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import dev.lathe.target.PassContext;

/**
 * Replaces an instruction by an equal one that dominates it, and removes {@link Copies}. It needs SSA, and works in
 * every stage.
 *
 * <p>Before selection every such instruction goes, since the selector repeats what is cheap. After it, a cheap
 * instruction is only shared with one nearby and with no call between them, because a longer life would cost a register
 * or a spill. A comparison whose flags are still there is dropped too.
 *
 * <pre>
 * %a = add %x, %y              %a = add %x, %y
 * %b = add %y, %x         =>   use %a
 * use %b
 * </pre>
 */
public final class CommonSubexpressions {
    private static final int EXPENSIVE_LATENCY = 3;
    /** In instructions. */
    private static final int NEARBY = 64;

    private final RegisterTable registers;
    private final ValueTable values;
    private final boolean isSelected;
    /** After selection, when each instruction was visited. */
    private final int[] times;

    private int time;
    /** When the last call, or the last block that more than one edge reaches, was visited. */
    private int barrierTime;

    CommonSubexpressions(MachineFunction function) {
        registers = function.registers();
        values = new ValueTable(Dominators.of(function));
        isSelected = function.stage() == Stage.SELECTED;
        times = new int[isSelected ? function.instructionIdLimit() : 0];
    }

    public static void run(PassContext context) {
        CommonSubexpressions pass = new CommonSubexpressions(context.function());
        for (Block block : Dominators.of(context.function()).preorder()) {
            pass.visit(block);
        }
    }

    private void visit(Block block) {
        barrierTime = block.predecessorCount() > 1 ? time : barrierTime;
        Instruction flagsProducer = null;
        Instruction cursor = block.first();
        while (cursor != null) {
            Instruction next = cursor.next();
            time++;
            if (flagsProducer != null && repeatsComparison(cursor, flagsProducer)) {
                cursor.erase();
            } else if (!merge(cursor) && cursor.has(Property.WRITES_FLAGS | Property.CALLS)) {
                flagsProducer = cursor;
                barrierTime = cursor.has(Property.CALLS) ? time : barrierTime;
            }
            cursor = next;
        }
    }

    private static boolean repeatsComparison(Instruction instruction, Instruction flagsProducer) {
        return instruction.opcode() == flagsProducer.opcode()
                && !instruction.has(Property.OPAQUE | Property.READS_FLAGS | Property.TERMINATOR)
                && instruction.operation() == Operation.TARGET
                && !instruction.hasSideEffects()
                && instruction.operandCount() > 0
                && Operand.isVirtualUse(instruction.operand(0))
                && instruction.computesSameAs(flagsProducer);
    }

    /** Tells whether the instruction has gone. Blocks must be visited in the preorder of the dominator tree. */
    boolean merge(Instruction instruction) {
        if (instruction.isCopy() && Copies.simplify(instruction)) {
            return true;
        }
        if (!instruction.isPhi() && (!Motion.onlyComputes(instruction) || Motion.readsMutableMemory(instruction))) {
            return false;
        }
        if (isSelected) {
            if (instruction.operation() == Operation.UNDEFINED
                    || (Motion.isConstant(instruction) && Motion.isOnlyCopied(instruction))) {
                return false;
            }
            times[instruction.id()] = time;
        }
        return mergeWithEqual(instruction);
    }

    /** The same for an instruction that the caller knows to depend on its operands alone. */
    boolean mergeWithEqual(Instruction instruction) {
        Instruction earlier = values.findOrEnter(instruction);
        if (earlier == null) {
            return false;
        }
        if ((isSelected && !isWorthKeeping(earlier)) || !constrainResults(earlier, instruction)) {
            values.supersede(instruction);
            return false;
        }
        earlier.setFlags(earlier.flags() & instruction.flags());
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtualDefinition(instruction.operand(index))) {
                registers.replaceUses(instruction.register(index), earlier.register(index));
            }
        }
        instruction.erase();
        return true;
    }

    private boolean isWorthKeeping(Instruction earlier) {
        boolean isNearby = times[earlier.id()] > Math.max(barrierTime, time - NEARBY);
        return isNearby
                || earlier.isPhi()
                || (earlier.opcode().latency() >= EXPENSIVE_LATENCY && !Motion.isConstant(earlier));
    }

    private boolean constrainResults(Instruction kept, Instruction dropped) {
        for (int index = 0; index < kept.operandCount() && Operand.isVirtualDefinition(kept.operand(index)); index++) {
            RegisterClass wanted = registers.registerClass(dropped.register(index));
            if (wanted != null && !registers.constrain(kept.register(index), wanted)) {
                return false;
            }
        }
        return true;
    }
}
