package dev.lathe.mir.debug;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.WideIntegers;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what became of each virtual register, so that a variable can be found although the register that it was
 * given is gone.
 *
 * <pre>
 * %2 = add %1, 8       erased, once selection has folded it      %2 is %1 + 8
 * %3 = copy %2         replaced by %2                            %3 is %1 + 8
 * %4:i128 = ...        split by the legalizer                    %4 is %5 and %6
 * </pre>
 */
public final class Lineage {
    /** How many registers one question may visit, which also bounds the expression that answers it. */
    private static final int MOST_STEPS = 24;

    private static final class History {
        int successor;
        int @Nullable [] parts;
        int partBits;
        /** What its erased definition computed, from registers that may be gone too. */
        @Nullable
        Quantity salvaged;
        /** Whether it counts as gone while it still has a definition. */
        boolean isCopy;
        /** Whether it no longer means, everywhere, what it meant to the instructions that were erased. */
        boolean isAmbiguous;
        /** Whether only what was salvaged still has its first meaning. */
        boolean isAltered;
        /** Whether it is a parameter that no instruction defines, because none uses it. */
        boolean isUnusedParameter;
    }

    private final RegisterTable registers;
    private @Nullable History[] histories = new History[0];
    private final List<Effect> unusedParameters = new ArrayList<>(0);
    private int steps;

    Lineage(RegisterTable registers) {
        this.registers = registers;
    }

    private @Nullable History find(int register) {
        return register < histories.length ? histories[register] : null;
    }

    private History historyOf(int register) {
        if (register >= histories.length) {
            histories = Arrays.copyOf(histories, registers.limit() * 3 / 2);
        }
        History history = histories[register];
        if (history == null) {
            history = new History();
            histories[register] = history;
        }
        return history;
    }

    public void noteReplaced(int old, int replacement) {
        historyOf(old).successor = replacement;
    }

    /** Says that a register is found wherever another is. */
    public void noteCopy(int copy, int original) {
        noteReplaced(copy, original);
        historyOf(copy).isCopy = true;
    }

    /** Says in which physical register a parameter arrives that the code has no use for. */
    public void noteUnusedParameter(int value, int register) {
        historyOf(value).isUnusedParameter = true;
        unusedParameters.add(new Effect(Effect.Kind.FINDS, register, value));
    }

    /** Where they are on entry. */
    public List<Effect> unusedParameters() {
        return unusedParameters;
    }

    /** Says that a value of an illegal type travels as parts. Only those that have its very bits are of use. */
    public void noteSplit(int value, int[] parts) {
        MachineType whole = registers.type(value);
        MachineType part = registers.type(parts[0]);
        if (whole.isVector() ? part.scalarBits() == whole.scalarBits() : part.isInteger()) {
            historyOf(value).parts = parts;
            historyOf(value).partBits = part.bits();
        }
    }

    /** Keeps what an instruction that has just been erased computed, if a debugger can compute that too. */
    public void salvage(Instruction erased) {
        Quantity quantity = erased.operation() == Operation.TARGET ? null : meaningOf(erased);
        if (quantity != null && !historyOf(erased.result()).isAltered) {
            historyOf(erased.result()).salvaged = quantity;
        }
    }

    /** Keeps what an instruction computes, before it is changed to compute something else. */
    void noteAltered(Instruction instruction) {
        salvage(instruction);
        historyOf(instruction.result()).isAltered = true;
    }

    void noteAmbiguous(int register) {
        historyOf(register).isAmbiguous = true;
    }

    /** The register that stands for another by now. */
    int current(int register) {
        int current = register;
        for (int step = 0; step < MOST_STEPS && !registers.isDefined(current); step++) {
            History history = find(current);
            current = history == null || history.successor == 0 ? current : history.successor;
        }
        return current;
    }

    private @Nullable Quantity meaningOf(Instruction instruction) {
        return switch (instruction.operation()) {
            case CONSTANT, WIDE_CONSTANT, FRAME_ADDRESS, SYMBOL_ADDRESS, UNDEFINED -> meaningOfLeaf(instruction);
            case LOAD -> meaningOfLoad(instruction);
            case BITCAST, FREEZE -> held(instruction, 1);
            case COPY -> instruction.operand(1) == Operand.use(instruction.register(1)) ? held(instruction, 1) : null;
            case TRUNCATE, ANY_EXTEND -> instruction.type(0).isVector() ? null : held(instruction, 1);
            case ZERO_EXTEND, SIGN_EXTEND -> computed(instruction, List.of(held(instruction, 1)));
            case ADD,
                    POINTER_ADD,
                    SUBTRACT,
                    MULTIPLY,
                    AND,
                    OR,
                    XOR,
                    SHIFT_LEFT,
                    LOGICAL_SHIFT_RIGHT,
                    ARITHMETIC_SHIFT_RIGHT ->
                computed(instruction, List.of(held(instruction, 1), held(instruction, 2)));
            default -> null;
        };
    }

    private static Quantity held(Instruction instruction, int index) {
        return new Quantity.Held(
                instruction.register(index), instruction.type(index).bits());
    }

    private static @Nullable Quantity computed(Instruction instruction, List<Quantity> operands) {
        MachineType type = instruction.type(0);
        return type.isVector() ? null : new Quantity.Computed(instruction.operation(), operands, type.bits());
    }

    private static Quantity meaningOfLeaf(Instruction leaf) {
        int bits = leaf.type(0).bits();
        if (leaf.type(0).isVector()) {
            return Quantity.Unknown.VALUE;
        }
        return switch (leaf.operation()) {
            case CONSTANT, WIDE_CONSTANT -> Quantity.of(WideIntegers.valueOf(leaf), bits);
            case FRAME_ADDRESS -> new Quantity.FrameAddress(leaf.frameObject(1), leaf.immediate(2), bits);
            case SYMBOL_ADDRESS -> new Quantity.SymbolAddress(leaf.symbol(1), leaf.immediate(2), bits);
            default -> Quantity.Unknown.VALUE;
        };
    }

    private @Nullable Quantity meaningOfLoad(Instruction load) {
        if (!load.access().invariant()
                || !registers.isLeaf(load.register(1))
                || load.source(1).operation() != Operation.FRAME_ADDRESS) {
            return null;
        }
        Instruction address = load.source(1);
        return new Quantity.Stacked(
                address.frameObject(1), address.immediate(2), load.type(0).bits());
    }

    /** The same quantity in terms of the registers that are defined now. The function must be in SSA. */
    public Quantity trace(Quantity quantity) {
        steps = 0;
        return trace(quantity, quantity.bits(), false);
    }

    private Quantity trace(Quantity quantity, int bits, boolean isOperand) {
        if (quantity instanceof Quantity.Held held) {
            return trace(held.register(), Math.min(bits, held.bits()), isOperand);
        } else if (quantity instanceof Quantity.Fixed number && bits < number.bits()) {
            return new Quantity.Fixed(Bits.signExtend(number.value(), bits), bits);
        } else if (quantity instanceof Quantity.Stacked stacked && bits < stacked.bits()) {
            return new Quantity.Stacked(stacked.object(), stacked.offset(), bits);
        } else if (quantity instanceof Quantity.Computed computed) {
            List<Quantity> operands = new ArrayList<>(2);
            for (Quantity operand : computed.operands()) {
                operands.add(trace(operand, operand.bits(), true));
                if (operands.getLast().bits() != operand.bits()) {
                    return Quantity.Unknown.VALUE;
                }
            }
            return new Quantity.Computed(computed.operation(), operands, Math.min(bits, computed.bits()));
        }
        return quantity;
    }

    private Quantity trace(int register, int bits, boolean isOperand) {
        History history = find(register);
        if (++steps > MOST_STEPS || (isOperand && history != null && history.isAmbiguous)) {
            return Quantity.Unknown.VALUE;
        }
        if (registers.isLeaf(register)) {
            return trace(meaningOfLeaf(registers.definition(register)), bits, isOperand);
        }
        if (history == null) {
            return registers.isDefined(register) ? new Quantity.Held(register, bits) : Quantity.Unknown.VALUE;
        }
        if (history.isAltered) {
            return history.salvaged == null ? Quantity.Unknown.VALUE : trace(history.salvaged, bits, isOperand);
        }
        if (history.isUnusedParameter
                || (registers.isDefined(register) && !history.isCopy && !needsNoRegister(history))) {
            return new Quantity.Held(register, bits);
        }
        Quantity found = Quantity.Unknown.VALUE;
        if (history.successor != 0 && !needsNoRegister(history)) {
            found = trace(history.successor, bits, isOperand);
        } else if (history.parts != null) {
            found = traceParts(history.parts, history.partBits, bits, isOperand);
        }
        return found.bits() == 0 && history.salvaged != null ? trace(history.salvaged, bits, isOperand) : found;
    }

    private static boolean needsNoRegister(History history) {
        return history.salvaged != null
                && !(history.salvaged instanceof Quantity.Held)
                && !(history.salvaged instanceof Quantity.Computed)
                && history.salvaged.bits() > 0;
    }

    private Quantity traceParts(int[] parts, int partBits, int bits, boolean isOperand) {
        if (bits <= partBits) {
            return trace(parts[0], bits, isOperand);
        }
        List<Quantity> traced = new ArrayList<>(parts.length);
        for (int index = 0; index < parts.length && index * partBits < bits; index++) {
            int size = Math.min(partBits, bits - index * partBits);
            traced.add(trace(parts[index], size, isOperand));
            if (traced.getLast().bits() != size) {
                return Quantity.Unknown.VALUE;
            }
        }
        return new Quantity.Joined(traced, bits);
    }
}
