package dev.lathe.targets.arm;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.UnwindState;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces branches around short blocks by instructions that have the branch's condition.
 *
 * <p>It needs the final order of the blocks, and keeps it. An instruction gets its condition from an {@code IF} just
 * before it, which takes no bytes. No later pass may take such an instruction for one that always runs, so functions
 * with stack maps, whose live registers are still to be found, are left alone.
 *
 * <pre>
 * cmp r0, #0            cmp r0, #0
 * beq done        =&gt;    strne r1, [r0]
 * str r1, [r0]
 * done:
 * </pre>
 */
final class ArmPredication {
    private static final int MOST_INSTRUCTIONS = 4;

    /** Code that seldom runs gets fewer, since it takes its time even when its condition fails. */
    private static final int MOST_RARE_INSTRUCTIONS = 2;

    private static final float RARE = 0.1f;

    private final Builder builder;
    private final BitSet emptied = new BitSet();

    /** By a block's id, the next one in the layout. */
    private final @Nullable Block[] following;

    private ArmPredication(MachineFunction function) {
        builder = new Builder(function);
        following = new Block[function.blockIdLimit()];
        List<Block> blocks = function.blocks();
        for (int index = 1; index < blocks.size(); index++) {
            following[blocks.get(index - 1).id()] = blocks.get(index);
        }
    }

    static int conditionOf(Instruction instruction) {
        Instruction previous = instruction.previous();
        return previous != null && previous.opcode() == ArmOpcodes.IF
                ? (int) previous.immediate(0)
                : FlagCondition.ALWAYS;
    }

    static void run(PassContext context) {
        MachineFunction function = context.function();
        if (function.blocks().size() == 1 || function.frame().needs(Frame.Need.STACK_MAPS)) {
            return;
        }
        ArmPredication pass = new ArmPredication(function);
        for (Block block : function.blocks()) {
            Instruction last = block.last();
            if (last != null && last.opcode() == ArmOpcodes.BRANCH && pass.convert(block)) {
                context.statistics().count("arm.branches-predicated");
            }
        }
        List<Block> layout = new ArrayList<>(function.blocks());
        if (layout.removeIf(block -> pass.emptied.get(block.id()))) {
            function.setBlocks(layout);
        }
    }

    private boolean convert(Block head) {
        Block first = head.successor(0);
        Block second = head.successor(1);
        if (first == second) {
            return false;
        }
        Block join = onwardFrom(first);
        if (join != null && join == onwardFrom(second) && canAbsorb(head, 0) && canAbsorb(head, 1)) {
            absorb(head, 0);
            absorb(head, 1);
            jumpInstead(head, join);
            return true;
        }
        for (int side = 0; side < 2; side++) {
            Block arm = head.successor(side);
            Block other = head.successor(1 - side);
            // A return that is run into stays, if the other way would then need a jump besides, as in a loop.
            boolean needsJump =
                    following[head.id()] == arm && (following[arm.id()] != other || arm.predecessorCount() > 1);
            if ((onwardFrom(arm) == other || (isExit(arm) && !needsJump)) && canAbsorb(head, side)) {
                absorb(head, side);
                jumpInstead(head, other);
                return true;
            }
        }
        return false;
    }

    private static @Nullable Block onwardFrom(Block block) {
        return block.terminator().operation() == Operation.JUMP ? block.successor(0) : null;
    }

    private static boolean isExit(Block block) {
        return ArmOpcodes.TABLE.twin(block.terminator().opcode(), ArmOpcodes.PASSING) != null;
    }

    /** A block that others reach too is copied, which is free only if it is a lone return. */
    private static boolean canAbsorb(Block head, int side) {
        Block arm = head.successor(side);
        if (arm.predecessorCount() > 1 || arm.label() != null) {
            return isExit(arm) && arm.first() == arm.last();
        }
        int left = head.successorEdge(side).probability() < RARE ? MOST_RARE_INSTRUCTIONS : MOST_INSTRUCTIONS;
        for (Instruction cursor = arm.first(); cursor != null && !cursor.isTerminator(); cursor = cursor.next()) {
            if (--left < 0 || !takesCondition(cursor, isExit(arm))) {
                return false;
            }
        }
        return true;
    }

    /** The frame may change only on the way out, where no call needs it described. */
    private static boolean takesCondition(Instruction instruction, boolean beforeExit) {
        Opcode opcode = instruction.opcode();
        if (opcode.id() < 0
                || opcode.has(Property.READS_FLAGS | Property.WRITES_FLAGS | Property.CALLS)
                || (instruction.attachment() instanceof UnwindState && !beforeExit)) {
            return false;
        }
        return ArmCode.takesCondition(opcode) || opcode.has(Property.REMATERIALIZABLE);
    }

    private void absorb(Block head, int side) {
        Instruction branch = head.terminator();
        int taken = (int) branch.immediate(0);
        long condition = Operand.immediate(side == 0 ? taken : FlagCondition.inverse(taken));
        for (Instruction cursor = head.successor(side).first(); cursor != null; cursor = cursor.next()) {
            if (cursor.operation() != Operation.JUMP) {
                builder.before(branch).setLocation(cursor.location());
                builder.emit(ArmOpcodes.IF, condition);
                Instruction copy = builder.insert(cursor.copyWith(cursor.operands()));
                Opcode passing = ArmOpcodes.TABLE.twin(cursor.opcode(), ArmOpcodes.PASSING);
                DebugTrail.predicate(copy);
                copy.setOpcode(passing != null ? passing : cursor.opcode());
                copy.setAttachment(cursor.attachment() instanceof MemoryAccess access ? access : null);
            }
        }
    }

    private void jumpInstead(Block head, Block target) {
        List<Block> former = List.of(head.successor(0), head.successor(1));
        builder.before(head.terminator()).atEnd(head);
        head.terminator().erase();
        head.removeSuccessors();
        builder.jump(target);
        for (Block block : former) {
            if (block.predecessorCount() == 0 && block.label() == null) {
                block.removeSuccessors();
                while (block.last() != null) {
                    block.terminator().erase();
                }
                emptied.set(block.id());
            }
        }
    }
}
