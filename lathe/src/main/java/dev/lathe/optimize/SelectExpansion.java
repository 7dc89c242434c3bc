package dev.lathe.optimize;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * Turns a select back into a branch where one of its values takes longer to compute than a mispredicted branch costs on
 * average, and nothing else needs that value. It needs generic SSA.
 *
 * <pre>
 * %q = fdiv %a, %b                 branch %c -> then, join
 * %z = select %c, %q, %x    =>   then:
 *                                  %q = fdiv %a, %b
 *                                join:
 *                                  %z = phi [%q, then], [%x, head]
 * </pre>
 */
public final class SelectExpansion {
    /** Of a division or a square root, in cycles. */
    private static final int LATENCY = 14;
    /** Each expansion moves the rest of its block, so a huge block gets only a few. */
    private static final int MOST_PER_BLOCK = 8;

    private SelectExpansion() {}

    public static void run(PassContext context) {
        if (context.target().costs().mispredictionPenalty() / 2 > LATENCY) {
            return;
        }
        List<Block> blocks = context.function().blocks();
        for (int index = blocks.size() - 1; index >= 0; index--) {
            int count = 0;
            Instruction cursor = blocks.get(index).last();
            while (cursor != null && count < MOST_PER_BLOCK) {
                int side = cursor.operation() == Operation.SELECT ? expensiveSide(cursor) : 0;
                if (side != 0) {
                    expand(cursor, side);
                    context.statistics().count("optimize.selects-expanded");
                    count++;
                }
                cursor = side != 0 ? blocks.get(index).last() : cursor.previous();
            }
        }
    }

    /** The index of the operand that is worth a branch, or 0. */
    private static int expensiveSide(Instruction select) {
        if (select.type(1).isVector() || select.hasFlag(InstructionFlags.UNPREDICTABLE)) {
            return 0;
        }
        return isExpensive(select, 2) ? 2 : isExpensive(select, 3) ? 3 : 0;
    }

    private static boolean isExpensive(Instruction select, int index) {
        Instruction value = select.source(index);
        return switch (value.operation()) {
            case FLOAT_DIVIDE, FLOAT_REMAINDER, SQUARE_ROOT, MATH ->
                value.isIn(select.block())
                        && !value.hasSideEffects()
                        && select.function().registers().hasOneUse(value.result());
            default -> false;
        };
    }

    private static void expand(Instruction select, int side) {
        Block head = select.block();
        Block join = head.splitBefore(select);
        Block arm = select.function().newBlock();
        Builder builder = new Builder(select.function()).before(select);
        builder.atEnd(head).branch(select.register(1), side == 2 ? arm : join, side == 2 ? join : arm, 0.5f);
        arm.insert(select.source(side), null);
        builder.atEnd(arm).jump(join);
        Instruction phi = builder.phi(join, select.type(0));
        phi.addOperand(Operand.use(select.register(5 - side)));
        phi.addOperand(Operand.use(select.register(side)));
        select.replaceWith(phi.result());
    }
}
