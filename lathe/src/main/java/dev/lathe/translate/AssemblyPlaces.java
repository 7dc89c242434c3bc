package dev.lathe.translate;

import dev.lathe.mir.AssemblyText.Form;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.AssemblyConstraints.Registers;
import dev.lathe.translate.AssemblyConstraint.Role;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where the operands of one statement of inline assembly go.
 *
 * <p>Of the places that a constraint allows it picks an immediate, then a register, then memory; but memory first for a
 * value that is already there, or when the statement would run out of registers.
 */
final class AssemblyPlaces {
    private static final String MEMORY_CODES = "moV<>gX";
    /** The stack pointer, the frame pointer and a base pointer may all be unavailable. */
    private static final int RESERVED_REGISTERS = 3;

    private final MachineFunction function;
    private final AssemblyConstraints machine;
    private final List<AssemblyOperand> items;
    private final List<Registers> clobbers;

    AssemblyPlaces(
            MachineFunction function,
            AssemblyConstraints machine,
            List<AssemblyOperand> items,
            List<Registers> clobbers) {
        this.function = function;
        this.machine = machine;
        this.items = items;
        this.clobbers = clobbers;
    }

    /** Gives the first operand for which there is no place, or null if all have one. */
    @Nullable
    AssemblyOperand chooseAll() {
        for (AssemblyOperand item : items) {
            if (item.constraint.role() != Role.LABEL && !choose(item)) {
                return item;
            }
        }
        return null;
    }

    boolean choose(AssemblyOperand item) {
        AssemblyConstraint constraint = item.constraint;
        if (constraint.tiedTo() >= 0) {
            AssemblyOperand output = items.get(constraint.tiedTo());
            item.form = output.form;
            item.code = output.code;
            item.registers = output.registers;
            return true;
        }
        long immediate = item.isOutput() || constraint.indirect() ? Operand.NONE : immediate(item);
        if (immediate != Operand.NONE) {
            item.setImmediate(immediate);
            return true;
        }
        boolean isAddress =
                constraint.allows("p") && !item.isOutput() && item.type.isPointer() && !item.type.isVector();
        boolean allowsMemory = constraint.allows(MEMORY_CODES + machine.memoryCodes()) || isAddress;
        boolean prefersMemory = allowsMemory && item.partner == null && constraint.indirect();
        if (!prefersMemory && chooseRegister(item, allowsMemory)) {
            return true;
        }
        item.code = constraint.allows(MEMORY_CODES + machine.memoryCodes()) ? "m" : "p";
        item.form = Form.MEMORY;
        return allowsMemory;
    }

    private boolean chooseRegister(AssemblyOperand item, boolean allowsMemory) {
        for (String code : item.constraint.codes()) {
            item.code = code;
            Registers registers = machine.registers(code, item.type);
            if (registers != null && !(allowsMemory && item.partner == null && isCrowded(registers.registerClass()))) {
                item.registers = registers;
                return true;
            }
            if (!allowsMemory && machine.passesThroughMemory(code, item.type)) {
                item.form = Form.MEMORY;
                return true;
            }
        }
        return false;
    }

    private boolean isCrowded(RegisterClass registers) {
        long taken = clobbers.stream()
                .filter(clobber -> registers.contains(clobber.fixed().getFirst()))
                .count();
        return taken + items.size() > registers.size() - RESERVED_REGISTERS;
    }

    /** The input as a number or a symbol, if it is one that its constraint allows; otherwise none. */
    private long immediate(AssemblyOperand item) {
        if (!function.registers().isLeaf(item.given) || item.type.isVector()) {
            return Operand.NONE;
        }
        Instruction leaf = function.registers().definition(item.given);
        if (leaf.operation() == Operation.SYMBOL_ADDRESS) {
            return symbol(item.constraint, leaf.symbol(1), leaf.immediate(2));
        }
        if (leaf.operation() != Operation.CONSTANT || (item.type.isFloat() && item.constraint.allows("rx"))) {
            return Operand.NONE;
        }
        return number(item, item.type == MachineType.I1 ? leaf.immediate(1) & 1 : leaf.immediate(1));
    }

    /** Position-independent code cannot have an address as an immediate, so any other place is better. */
    private long symbol(AssemblyConstraint constraint, Symbol symbol, long offset) {
        boolean allowed = constraint.allows("X" + machine.symbolCodes())
                || constraint.codes().contains("^Ws")
                || (constraint.allows("ise") && !constraint.allows("rqmg"));
        return allowed && offset == (int) offset
                ? function.symbol(symbol, SymbolModifier.NONE, (int) offset)
                : Operand.NONE;
    }

    /** Few instructions take more than 32 bits, so a larger number goes into a register if it may. */
    private long number(AssemblyOperand item, long value) {
        for (String code : item.constraint.codes()) {
            OptionalLong written = machine.immediate(code, value, item.type.bits());
            if (written.isPresent()) {
                return function.immediate(written.getAsLong());
            }
        }
        boolean allowed = item.constraint.allows("inXEF") && (value == (int) value || !item.constraint.allows("r"));
        return allowed ? function.immediate(value) : Operand.NONE;
    }
}
