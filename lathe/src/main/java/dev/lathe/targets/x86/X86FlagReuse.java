package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;

import dev.lathe.mir.Block;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes instructions that only put into the flags what is there already.
 *
 * <p>It runs last before allocation, since it lengthens the groups of a producer and its consumers, which other passes
 * cannot move. It finds a comparison that repeats the previous one, a test of a result whose arithmetic has set the
 * flags, and a boolean that goes from the flags to a register and back.
 *
 * <pre>
 * %a = ADD32ri %x, -1
 * TEST32rr %a, %a      =>   %a = ADD32ri %x, -1
 * JCC not_equal             JCC not_equal
 * </pre>
 */
final class X86FlagReuse {
    private static final Set<Opcode> TESTS =
            Set.of(X86Opcodes.TEST8rr, X86Opcodes.TEST16rr, X86Opcodes.TEST32rr, X86Opcodes.TEST64rr);
    private static final int WINDOW = 16;

    /** What an instruction leaves in the flags about its result. */
    private enum Outcome {
        NOTHING,
        /** The zero and sign flags describe it. */
        ZERO_AND_SIGN,
        /** All flags are as a test of it would set them. */
        AS_TEST
    }

    private final RegisterTable registers;

    private final List<Instruction> zeroings = new ArrayList<>();

    /** Those of the flags of the instruction that is being looked at. */
    private List<Instruction> readers = List.of();

    private X86FlagReuse(RegisterTable registers) {
        this.registers = registers;
    }

    static void run(PassContext context) {
        X86FlagReuse pass = new X86FlagReuse(context.function().registers());
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                if (next != null && isOnlyForFlags(cursor, pass.registers) && pass.removeIfNeedless(cursor)) {
                    context.statistics().count("x86.flags-reused");
                }
                cursor = next;
            }
        }
    }

    private static boolean isOnlyForFlags(Instruction instruction, RegisterTable registers) {
        if (!instruction.has(Property.WRITES_FLAGS)
                || instruction.has(Property.READS_MEMORY | Property.WRITES_MEMORY | Property.READS_FLAGS)
                || instruction.hasSideEffects()) {
            return false;
        }
        return instruction.operation() == Operation.TARGET
                && (!Operand.isDefinition(instruction.operand(0)) || setsCarry(instruction, registers));
    }

    /** Selection moves a boolean into the carry by adding -1 to it. */
    private static boolean setsCarry(Instruction instruction, RegisterTable registers) {
        return instruction.opcode() == X86Opcodes.ADD8ri
                && instruction.operand(2) == immediate(-1)
                && registers.useCount(instruction.result()) == 0;
    }

    private boolean removeIfNeedless(Instruction check) {
        Instruction producer = previousProducer(check);
        List<Instruction> found = producer == null ? null : ConditionFlags.readersOf(check);
        if (producer == null || found == null) {
            return false;
        }
        readers = found;
        if (!canUse(producer, check)) {
            return false;
        }
        for (Instruction zeroing : zeroings) {
            hoist(zeroing, producer);
        }
        Instruction tested = Operand.isVirtual(check.operand(1)) ? check.source(1) : null;
        check.erase();
        if (tested != null && tested.opcode() == X86Opcodes.SETCCr && tested.isDead()) {
            tested.erase();
        }
        return true;
    }

    /** The last writer of the flags before an instruction, apart from zeroings, which can be moved out of the way. */
    private @Nullable Instruction previousProducer(Instruction check) {
        zeroings.clear();
        Instruction cursor = check.previous();
        for (int distance = 0; cursor != null && distance < WINDOW; distance++) {
            if (cursor.opcode() == X86Opcodes.ZERO32r) {
                zeroings.add(cursor);
            } else if (cursor.has(Property.WRITES_FLAGS | Property.CALLS)) {
                return cursor.operation() == Operation.TARGET && !cursor.has(Property.CALLS) ? cursor : null;
            }
            cursor = cursor.previous();
        }
        return null;
    }

    private static void hoist(Instruction zeroing, Instruction producer) {
        if (producer.has(Property.READS_FLAGS)) {
            zeroing.setOpcode(X86Opcodes.MOV32ri);
            zeroing.addOperand(immediate(0));
        } else {
            zeroing.moveBefore(producer);
        }
    }

    /** Whether the producer's flags serve the readers of {@code check}; if so, their conditions are adapted. */
    private boolean canUse(Instruction producer, Instruction check) {
        if (check.opcode() == X86Opcodes.ADD8ri) {
            return holdsCondition(check.source(1), producer) && check.source(1).immediate(1) == X86Condition.BELOW;
        }
        if (!producer.has(Property.READS_MEMORY) && (producer.computesSameAs(check) || subtractsAs(producer, check))) {
            return true;
        }
        if (!TESTS.contains(check.opcode()) || check.operand(0) != check.operand(1) || !readersHaveConditions()) {
            return false;
        }
        Instruction tested = check.source(0);
        if (check.opcode() == X86Opcodes.TEST8rr && holdsCondition(tested, producer)) {
            return retarget((int) tested.immediate(1));
        }
        return tested == producer
                && producer.result() == check.register(0)
                && widthOf(producer) == widthOf(check)
                && suffices(outcomeOf(producer));
    }

    private static boolean holdsCondition(Instruction definition, Instruction producer) {
        return definition.opcode() == X86Opcodes.SETCCr
                && definition.isIn(producer.block())
                && producer.comesBefore(definition);
    }

    private static boolean subtractsAs(Instruction producer, Instruction comparison) {
        boolean corresponds = (producer.opcode() == X86Opcodes.SUB32rr && comparison.opcode() == X86Opcodes.CMP32rr)
                || (producer.opcode() == X86Opcodes.SUB64rr && comparison.opcode() == X86Opcodes.CMP64rr);
        return corresponds
                && producer.register(1) == comparison.register(0)
                && producer.register(2) == comparison.register(1);
    }

    private static int widthOf(Instruction instruction) {
        return instruction.opcode().operands().getFirst().bits();
    }

    private static Outcome outcomeOf(Instruction producer) {
        if (X86Opcodes.TABLE.has(producer.opcode(), X86Opcodes.FLAGS_AS_TEST)) {
            return Outcome.AS_TEST;
        }
        // A shift by zero leaves the flags alone.
        boolean byZero = producer.operand(producer.operandCount() - 1) == immediate(0);
        return X86Opcodes.TABLE.has(producer.opcode(), X86Opcodes.FLAGS_ZERO_SIGN) && !byZero
                ? Outcome.ZERO_AND_SIGN
                : Outcome.NOTHING;
    }

    private boolean readersHaveConditions() {
        for (Instruction reader : readers) {
            if (ConditionFlags.conditionIndex(reader) < 0) {
                return false;
            }
        }
        return true;
    }

    private boolean suffices(Outcome outcome) {
        for (Instruction reader : readers) {
            int positive = (int) reader.immediate(ConditionFlags.conditionIndex(reader)) & ~1;
            if (outcome != Outcome.AS_TEST && positive != X86Condition.EQUAL && positive != X86Condition.SIGN) {
                return false;
            }
        }
        return outcome != Outcome.NOTHING;
    }

    /** Makes readers that ask whether a boolean is zero ask for the condition that it was made from. */
    private boolean retarget(int condition) {
        for (Instruction reader : readers) {
            if ((reader.immediate(ConditionFlags.conditionIndex(reader)) & ~1) != X86Condition.EQUAL) {
                return false;
            }
        }
        for (Instruction reader : readers) {
            int index = ConditionFlags.conditionIndex(reader);
            boolean ifTrue = reader.immediate(index) == X86Condition.NOT_EQUAL;
            reader.setOperand(index, immediate(ifTrue ? condition : X86Condition.inverse(condition)));
        }
        return true;
    }
}
