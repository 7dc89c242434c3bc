package dev.lathe.targets.aarch64;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.targets.aarch64.Aarch64Formats.*;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.select.FlagReuse;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.PassContext;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes comparisons that arithmetic can make as it goes, and the way of a boolean from the flags to a register and
 * back.
 *
 * <pre>
 * %s = ADDSXr %a, %b                %s = ADDSXr %a, %b
 * %c = CSETW vs               =&gt;    BRANCH vs
 * BRANCH_ZERO_W %c, ne
 * </pre>
 */
final class Aarch64FlagReuse extends FlagReuse {
    private static final int WINDOW = 32;

    static void runOn(PassContext context) {
        for (Block block : context.function().blocks()) {
            Instruction previous;
            for (Instruction cursor = block.last(); cursor != null; cursor = previous) {
                previous = cursor.previous();
                if (cursor.opcode() == CSETW) {
                    shortenDetour(cursor);
                } else if (cursor.has(Property.WRITES_FLAGS)) {
                    dropUnusedResult(cursor);
                }
            }
        }
        new Aarch64FlagReuse().run(context);
    }

    private static void shortenDetour(Instruction setting) {
        int condition = (int) setting.immediate(1);
        long value = Operand.use(setting.result());
        Instruction later = setting.next();
        for (int distance = 0; later != null && distance < WINDOW && !later.has(Property.CALLS); distance++) {
            Instruction next = later.next();
            if (later.opcode() == BRANCH_ZERO_W && later.operand(0) == value) {
                new Builder(later.function()).before(later).emit(BRANCH, immediate(asked(later, condition)));
                later.erase();
            } else if (restoresFlags(later, value, condition)) {
                later.erase();
            } else if (later.has(Property.WRITES_FLAGS)) {
                break;
            }
            later = next;
        }
        if (setting.isDead()) {
            setting.erase();
        }
    }

    /** The condition under which a boolean is as a reader's last operand asks: zero, or not. */
    private static int asked(Instruction reader, int condition) {
        return conditionOf(reader) == NE ? condition : FlagCondition.inverse(condition);
    }

    /** Whether a comparison's readers can do with the flags that gave the boolean. If so, they are adapted. */
    private static boolean restoresFlags(Instruction comparison, long value, int condition) {
        Opcode row = comparison.opcode();
        boolean testsValue = row == CMPWi && comparison.operand(0) == value;
        boolean negatesValue =
                row == CMPWr && comparison.operand(1) == value && Operand.isPhysical(comparison.operand(0));
        List<Instruction> readers = testsValue || negatesValue ? ConditionFlags.readersOf(comparison) : null;
        if (readers == null) {
            return false;
        }
        if (negatesValue || (testsValue && comparison.immediate(1) == 1)) {
            // A reader without a condition takes only the carry.
            return condition == (negatesValue ? LO : HS) && allAsk(readers, FlagCondition.NONE);
        }
        if (!testsValue || comparison.immediate(1) != 0 || !allAsk(readers, NE)) {
            return false;
        }
        for (Instruction reader : readers) {
            reader.setOperand(reader.operandCount() - 1, immediate(asked(reader, condition)));
        }
        return true;
    }

    /** Whether there are readers, and each asks for this condition, which is odd, or for its opposite. */
    private static boolean allAsk(List<Instruction> readers, int condition) {
        for (Instruction reader : readers) {
            if ((conditionOf(reader) | 1) != condition) {
                return false;
            }
        }
        return !readers.isEmpty();
    }

    private static void dropUnusedResult(Instruction arithmetic) {
        Opcode comparison = TABLE.twin(arithmetic.opcode(), COMPARES);
        if (comparison != null && arithmetic.function().registers().useCount(arithmetic.result()) == 0) {
            long[] sources = Arrays.copyOfRange(arithmetic.operands(), 1, arithmetic.operandCount());
            new Builder(arithmetic.function()).before(arithmetic).emit(comparison, sources);
            arithmetic.erase();
        }
    }

    /** The condition that a row has as its last operand, if any. */
    private static int conditionOf(Instruction reader) {
        int index = ConditionFlags.conditionIndex(reader);
        return index < 0 ? FlagCondition.NONE : (int) reader.immediate(index);
    }

    @Override
    protected @Nullable Opcode settingFlags(Instruction arithmetic) {
        boolean isPlain = arithmetic.operandCount() > 2
                && !Operand.isFrame(arithmetic.operand(1))
                && !Operand.isSymbol(arithmetic.operand(2))
                && TABLE.twin(arithmetic.opcode(), COMPARES) != null;
        if (!isPlain) {
            return null;
        }
        return arithmetic.has(Property.WRITES_FLAGS) ? arithmetic.opcode() : TABLE.twin(arithmetic.opcode(), FLAGGED);
    }

    @Override
    protected boolean setsFlagsLike(Instruction arithmetic, Instruction comparison) {
        if (TABLE.twin(arithmetic.opcode(), COMPARES) != comparison.opcode()) {
            return false;
        }
        for (int index = 0; index < comparison.operandCount(); index++) {
            if (comparison.operand(index) != arithmetic.operand(index + 1)) {
                return false;
            }
        }
        return true;
    }

    @Override
    protected boolean testsResult(Instruction arithmetic, Instruction comparison) {
        boolean isWord = arithmetic.opcode().operands().getFirst().bits() == Integer.SIZE;
        return comparison.opcode() == (isWord ? CMPWi : CMPXi)
                && comparison.operand(0) == Operand.use(arithmetic.result())
                && comparison.immediate(1) == 0;
    }

    @Override
    protected boolean asksZeroOrSign(Instruction reader) {
        return FlagCondition.isZeroOrSign(conditionOf(reader));
    }
}
