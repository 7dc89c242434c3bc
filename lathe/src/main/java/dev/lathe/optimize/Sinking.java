package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves an instruction down to the last block that dominates its uses, if that block runs less often. It needs SSA, and
 * works in every stage. Nothing sinks into a loop, and a load sinks only into the next block, past no write.
 *
 * <pre>
 *   %x = mul %a, %b               branch %c -> rare, next
 *   branch %c -> rare, next     rare:
 * rare:                    =>     %x = mul %a, %b
 *   use %x                        use %x
 * </pre>
 */
public final class Sinking {
    private static final int MOST_USES = 16;
    private static final int MOST_STEPS = 16;
    /** How much less often the new block must run. */
    private static final float GAIN = 0.9f;

    private final MachineFunction function;
    private final RegisterTable registers;

    /** By block, what sank there last. It is the first after the phis, which are too many to step over each time. */
    private final @Nullable Instruction[] fronts;

    private Sinking(MachineFunction function) {
        this.function = function;
        this.registers = function.registers();
        this.fronts = new Instruction[function.blockIdLimit()];
    }

    public static void run(PassContext context) {
        Sinking pass = new Sinking(context.function());
        // From the end, so that an instruction's users have sunk before it is looked at.
        for (Block block : BlockOrder.of(context.function()).blocks().reversed()) {
            if (block.successorCount() > 0) {
                pass.sinkFrom(block);
            }
        }
    }

    private void sinkFrom(Block block) {
        boolean writeFollows = false;
        Instruction cursor = block.last();
        while (cursor != null && !cursor.isPhi()) {
            Instruction previous = cursor.previous();
            Block target = isUsedOnlyElsewhere(cursor) && Motion.onlyComputes(cursor) ? targetOf(cursor) : block;
            if (target != block && (!cursor.has(Property.READS_MEMORY) || (!writeFollows && isNext(block, target)))) {
                moveToFront(cursor, target);
            }
            writeFollows = writeFollows || AliasAnalysis.isWriter(cursor);
            cursor = previous;
        }
    }

    private void moveToFront(Instruction instruction, Block target) {
        Instruction front = fronts[target.id()];
        target.insert(instruction, front != null ? front : target.firstOrdinary());
        fronts[target.id()] = instruction;
    }

    private static boolean isNext(Block block, Block target) {
        return target.predecessorCount() == 1 && target.predecessor(0) == block;
    }

    private boolean isUsedOnlyElsewhere(Instruction instruction) {
        if (instruction.operandCount() < 2
                || !Operand.isVirtualDefinition(instruction.operand(0))
                || Operand.isDefinition(instruction.operand(1))) {
            return false;
        }
        int result = instruction.result();
        int count = registers.useCount(result);
        for (int use = 0; use < count; use++) {
            if (count > MOST_USES || instruction.isIn(useBlock(result, use))) {
                return false;
            }
        }
        return count > 0;
    }

    private Block useBlock(int register, int use) {
        return registers.user(register, use).useBlock(registers.useOperandIndex(register, use));
    }

    private Block targetOf(Instruction instruction) {
        Block home = instruction.block();
        Dominators dominators = Dominators.of(function);
        Block target = null;
        for (int use = 0; use < registers.useCount(instruction.result()); use++) {
            Block user = useBlock(instruction.result(), use);
            if (!dominators.isReachable(user)) {
                return home;
            }
            target = target == null ? user : dominators.commonDominator(target, user);
        }
        target = outsideForeignLoops(Objects.requireNonNull(target), home);
        if (target == home) {
            return home;
        }
        BlockFrequency frequencies = BlockFrequency.of(function);
        boolean isNear = dominators.depth(target) - dominators.depth(home) <= 2;
        boolean gains = frequencies.frequency(target) < frequencies.frequency(home) * GAIN;
        return gains && !target.isLandingPad() && (isNear || lengthensOneLifeAtMost(instruction)) ? target : home;
    }

    private Block outsideForeignLoops(Block start, Block home) {
        Loops loops = Loops.of(function);
        Block block = start;
        for (int step = 0; step < MOST_STEPS && block != null; step++) {
            Loop loop = loops.loopOf(block);
            if (loop == null || loop.contains(home)) {
                return block;
            }
            block = loop.isReducible() ? Dominators.of(function).immediateDominator(loop.header()) : null;
        }
        return home;
    }

    private boolean lengthensOneLifeAtMost(Instruction instruction) {
        int count = 0;
        for (int index = 1; index < instruction.operandCount(); index++) {
            count += Operand.isVirtualUse(instruction.operand(index)) && !registers.isLeaf(instruction.register(index))
                    ? 1
                    : 0;
        }
        return count <= 1;
    }
}
