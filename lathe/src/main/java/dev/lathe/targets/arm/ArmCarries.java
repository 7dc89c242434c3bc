package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.FlagCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Selects the sums and differences that take or give a carry, a borrow or an overflow. A chain of them, which is what an
 * integer of several words becomes, is selected at once, so that its carries stay in the flags.
 *
 * <pre>
 * %low, %carry = uadd_overflow %a, %b          =&gt;   %low = ADDS %a, %b
 * %high, %unused = add_carry %c, %d, %carry         %high = ADC %c, %d
 * </pre>
 */
final class ArmCarries {
    private static final int CARRY_IN = 4;
    private static final int MOST_USERS = 8;

    private final ArmSelector selector;
    private final RegisterTable registers;
    private final ArmAccumulation accumulation;

    ArmCarries(ArmSelector selector, RegisterTable registers) {
        this.selector = selector;
        this.registers = registers;
        accumulation = new ArmAccumulation(selector, registers);
    }

    private static boolean adds(Instruction link) {
        return switch (link.operation()) {
            case UNSIGNED_ADD_OVERFLOW, SIGNED_ADD_OVERFLOW, ADD_WITH_CARRY -> true;
            default -> false;
        };
    }

    private static boolean takesCarry(Instruction link) {
        return link.operation() == Operation.ADD_WITH_CARRY || link.operation() == Operation.SUBTRACT_WITH_BORROW;
    }

    private static boolean isSigned(Instruction link) {
        return link.operation() == Operation.SIGNED_ADD_OVERFLOW
                || link.operation() == Operation.SIGNED_SUBTRACT_OVERFLOW;
    }

    private static boolean givesFlag(Instruction instruction, int bool) {
        boolean isLink = takesCarry(instruction)
                || isSigned(instruction)
                || instruction.operation() == Operation.UNSIGNED_ADD_OVERFLOW
                || instruction.operation() == Operation.UNSIGNED_SUBTRACT_OVERFLOW;
        return isLink && instruction.register(1) == bool;
    }

    /** The link that leaves in the flags just the carry that another takes, if there is one. */
    private static @Nullable Instruction before(Instruction link) {
        if (!takesCarry(link)) {
            return null;
        }
        Instruction source = link.source(CARRY_IN);
        boolean fits = givesFlag(source, link.register(CARRY_IN)) && !isSigned(source) && adds(source) == adds(link);
        return fits ? source : null;
    }

    /** Whether a boolean comes from at most two links, which are cheap to run again for their flags. */
    boolean canRepeat(int bool) {
        Instruction link = registers.definition(bool);
        if (!givesFlag(link, bool)) {
            return false;
        }
        Instruction first = before(link);
        return !takesCarry(link) || (first != null && !takesCarry(first));
    }

    /** Sets the flags as a link does, and gives the condition for its boolean. */
    int repeat(Instruction link) {
        loadCarry(link);
        int left = link.register(2);
        int right = link.register(3);
        // The legalizer asks for the signed order as the unsigned one of words whose sign bits are flipped.
        if (link.operation() == Operation.SUBTRACT_WITH_BORROW && isFlipped(left) && isFlipped(right)) {
            emit(link, Operand.NO_REGISTER, unflipped(left), unflipped(right), true);
            return FlagCondition.LESS;
        }
        emit(link, Operand.NO_REGISTER, left, right, true);
        return conditionOf(link);
    }

    private boolean isFlipped(int word) {
        Instruction definition = registers.definition(word);
        return registers.isConstant(word)
                || (definition.operation() == Operation.XOR
                        && registers.isConstant(definition.register(2), Integer.MIN_VALUE));
    }

    private int unflipped(int word) {
        return registers.isConstant(word)
                ? selector.word(registers.constantValue(word) ^ Integer.MIN_VALUE)
                : registers.definition(word).register(1);
    }

    private static int conditionOf(Instruction link) {
        if (isSigned(link)) {
            return FlagCondition.OVERFLOW;
        }
        return adds(link) ? FlagCondition.CARRY : FlagCondition.NO_CARRY;
    }

    private void loadCarry(Instruction link) {
        Instruction source = before(link);
        if (source != null && !takesCarry(source)) {
            repeat(source);
        } else if (takesCarry(link) && adds(link)) {
            selector.targetEffect(
                    ArmOpcodes.CMP, use(link.register(CARRY_IN)), Operand.NONE, Operand.NONE, immediate(1));
        } else if (takesCarry(link)) {
            long bool = use(link.register(CARRY_IN));
            selector.target(ArmOpcodes.RSBS, MachineType.I32, bool, Operand.NONE, Operand.NONE, immediate(0));
        }
    }

    /** Selects the root, and the links before it that nothing needs any earlier. */
    void select() {
        Instruction root = selector.root();
        boolean isFlagUsed = registers.useCount(root.register(1)) > 0;
        int condition = conditionOf(root);
        if (registers.useCount(root.result()) == 0 && canRepeat(root.register(1))) {
            condition = repeat(root);
        } else {
            emitChain(root, isFlagUsed);
        }
        if (isFlagUsed) {
            long no = use(selector.word(0));
            selector.targetInto(
                    root.register(1),
                    ArmOpcodes.MOV_IF,
                    no,
                    Operand.NONE,
                    Operand.NONE,
                    immediate(1),
                    immediate(condition));
        }
    }

    private void emitChain(Instruction root, boolean isFlagUsed) {
        List<Instruction> chain = new ArrayList<>(2);
        for (Instruction link = root; link != null && (link == root || canWaitFor(link, root)); link = before(link)) {
            chain.add(link);
        }
        if (isFlagUsed || chain.size() != 2 || !accumulation.select(chain.getLast(), root)) {
            emitLinks(chain, isFlagUsed);
        }
        for (Instruction link : chain.subList(1, chain.size())) {
            link.erase();
        }
    }

    /** The chain starts with its highest link. */
    private void emitLinks(List<Instruction> chain, boolean isFlagUsed) {
        loadCarry(chain.getLast());
        for (int index = chain.size() - 1; index >= 0; index--) {
            Instruction link = chain.get(index);
            int result = registers.useCount(link.result()) > 0 ? link.result() : Operand.NO_REGISTER;
            emit(link, result, link.register(2), link.register(3), index > 0 || isFlagUsed);
        }
    }

    private boolean canWaitFor(Instruction link, Instruction root) {
        int sum = link.result();
        if (!link.isIn(root.block())
                || !registers.hasOneUse(link.register(1))
                || registers.useCount(sum) > MOST_USERS) {
            return false;
        }
        for (int use = 0; use < registers.useCount(sum); use++) {
            Instruction user = registers.user(sum, use);
            if (user.isIn(root.block()) && !user.isPhi() && !root.comesBefore(user)) {
                return false;
            }
        }
        return true;
    }

    private void emit(Instruction link, int result, int left, int right, boolean setsFlags) {
        boolean reverses = selector.operands.isImmediate(left)
                && !registers.isConstant(right)
                && ArmImmediates.fits((int) registers.constantValue(left));
        long[] second = selector.operands.flexible(reverses ? left : right);
        long[] sources = {use(reverses ? right : left), second[0], second[1], second[2]};
        if (result == Operand.NO_REGISTER && !takesCarry(link) && (adds(link) || !reverses)) {
            selector.targetEffect(adds(link) ? ArmOpcodes.CMN : ArmOpcodes.CMP, sources);
            return;
        }
        Opcode plain = rowOf(link, reverses);
        Opcode row = setsFlags ? Objects.requireNonNull(ArmOpcodes.TABLE.twin(plain, ArmOpcodes.SETTING)) : plain;
        selector.targetInto(result == Operand.NO_REGISTER ? registers.create(MachineType.I32) : result, row, sources);
    }

    private static Opcode rowOf(Instruction link, boolean reverses) {
        if (adds(link)) {
            return takesCarry(link) ? ArmOpcodes.ADC : ArmOpcodes.ADD;
        }
        if (takesCarry(link)) {
            return reverses ? ArmOpcodes.RSC : ArmOpcodes.SBC;
        }
        return reverses ? ArmOpcodes.RSB : ArmOpcodes.SUB;
    }
}
