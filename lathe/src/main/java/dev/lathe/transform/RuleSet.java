package dev.lathe.transform;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.register;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the generator's rule classes extend. The generated half matches; this half builds the results, and lets a
 * subclass say what may be looked into and what may be made.
 */
public abstract class RuleSet {
    protected final MachineFunction function;
    protected final RegisterTable registers;
    protected final Builder builder;
    private @Nullable Instruction root;

    protected RuleSet(MachineFunction function, Builder builder) {
        this.function = function;
        this.registers = function.registers();
        this.builder = builder;
    }

    /** Applies the first rule that matches, which replaces the instruction, and tells whether one did. */
    public final boolean apply(Instruction instruction) {
        root = instruction;
        builder.before(instruction);
        return match(instruction, principalType(instruction));
    }

    /** The type that a pattern's root names: that of the first register among the operands. */
    private MachineType principalType(Instruction instruction) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index))) {
                return instruction.type(index);
            }
        }
        return MachineType.I1;
    }

    protected abstract boolean match(Instruction instruction, MachineType type);

    /** The instruction that is being matched. */
    public final Instruction root() {
        return Objects.requireNonNull(root);
    }

    public final int rootResult() {
        return rootResult(0);
    }

    /** One of the root's results, which an intrinsic has after its name. */
    public final int rootResult(int number) {
        return root().register(root().operation() == Operation.INTRINSIC ? number + 1 : number);
    }

    /** Whether a pattern may rely on what an operand's definition computes. */
    protected boolean canLookInto(Instruction definition) {
        return !definition.hasSideEffects() && !definition.has(Property.READS_MEMORY);
    }

    /** Whether the definition would go away with the root. A starred pattern does not ask. */
    protected boolean canAbsorb(Instruction definition) {
        return registers.hasOneUse(definition.result());
    }

    /** Whether a result may hold a generic operation that takes {@code operandType} and gives {@code type}. */
    protected boolean canMake(Operation operation, MachineType type, MachineType operandType) {
        return true;
    }

    /** Makes a generic instruction, or finds its value by folding. */
    protected int generic(Operation operation, MachineType type, long... sources) {
        return switch (operation) {
            case CONSTANT -> builder.constant(type, function.immediateValue(sources[0]));
            case UNDEFINED -> builder.undefined(type);
            case SELECT -> builder.select(register(sources[0]), register(sources[1]), register(sources[2]));
            case COMPARE, FLOAT_COMPARE -> {
                Predicate predicate = Predicate.ofOrdinal((int) function.immediateValue(sources[2]));
                yield builder.compare(type, predicate, register(sources[0]), register(sources[1]), 0);
            }
            default -> plainGeneric(operation, type, sources);
        };
    }

    private int plainGeneric(Operation operation, MachineType type, long[] sources) {
        if (sources.length == 1) {
            return builder.convert(operation, type, register(sources[0]));
        }
        if (sources.length == 2 && Operand.isVirtual(sources[1]) && registers.type(register(sources[0])) == type) {
            return builder.binary(operation, register(sources[0]), register(sources[1]));
        }
        return builder.value(operation, type, 0, sources);
    }

    /** Makes a target's instruction with all its operands. Every rule's target instructions pass through here. */
    public Instruction targetEffect(Opcode opcode, long... operands) {
        return builder.emit(opcode, operands);
    }

    /** Makes a target's instruction from its sources, and gives its first result. */
    public final int target(Opcode opcode, MachineType type, long... sources) {
        int result = registers.create(type);
        targetInto(result, opcode, sources);
        return result;
    }

    /** Makes a target's instruction whose first result is the root's. */
    public final Instruction targetForRoot(Opcode opcode, long... sources) {
        return targetInto(rootResult(), opcode, sources);
    }

    /** Makes a target's instruction whose first result is {@code result}; any others are new and unused. */
    public final Instruction targetInto(int result, Opcode opcode, long... sources) {
        int definitionCount = opcode.operands().size() - sources.length;
        long[] operands = new long[opcode.operands().size()];
        operands[0] = define(result);
        for (int index = 1; index < definitionCount; index++) {
            operands[index] = define(registers.create(registers.type(result)));
        }
        System.arraycopy(sources, 0, operands, definitionCount, sources.length);
        return targetEffect(opcode, operands);
    }

    /** Ends a rule whose results have done all that the root did. */
    protected boolean finish() {
        root().erase();
        return true;
    }

    /** Ends a rule by giving the root's users another value. */
    protected boolean finish(int value) {
        registers.replaceUses(rootResult(), value);
        return finish();
    }

    public static long[] joined(long[]... parts) {
        int length = 0;
        for (long[] part : parts) {
            length += part.length;
        }
        long[] all = new long[length];
        int filled = 0;
        for (long[] part : parts) {
            System.arraycopy(part, 0, all, filled, part.length);
            filled += part.length;
        }
        return all;
    }
}
