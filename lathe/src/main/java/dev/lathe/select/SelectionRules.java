package dev.lathe.select;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.target.PassContext;
import dev.lathe.target.Selector;
import dev.lathe.transform.RuleSet;
import java.util.Arrays;

/** What a target's selection rules extend: it says which definitions may be folded into their user. */
public abstract class SelectionRules extends RuleSet implements Selector {
    /** How many instructions a load may be moved across. */
    private static final int LOAD_WINDOW = 32;

    protected SelectionRules(PassContext context) {
        super(context.function(), new Builder(context.function()));
    }

    /** Whether a load would read the same just before a later instruction. */
    public static boolean canMoveLoad(Instruction load, Instruction position) {
        if (!position.isIn(load.block()) || load.hasSideEffects()) {
            return false;
        }
        boolean invariant = load.access().invariant();
        Instruction cursor = load.next();
        for (int distance = 0; cursor != null && cursor != position && distance < LOAD_WINDOW; distance++) {
            if (cursor.has(Property.CALLS) || cursor.hasSideEffects() || (!invariant && cursor.mayWriteMemory())) {
                return false;
            }
            cursor = cursor.next();
        }
        return cursor == position;
    }

    @Override
    public boolean select(Instruction instruction) {
        return apply(instruction);
    }

    @Override
    public boolean canLookInto(Instruction definition) {
        return definition.has(Property.READS_MEMORY) ? canMoveLoad(definition, root()) : !definition.hasSideEffects();
    }

    /** What is computed in another block stays there, since the root's may run more often. */
    @Override
    public boolean canAbsorb(Instruction definition) {
        return super.canAbsorb(definition) && definition.isIn(root().block());
    }

    /** The root's users are selected already, so they can take neither a leaf nor a register of another class. */
    @Override
    protected boolean finish(int value) {
        int result = rootResult();
        if (value != result
                && (registers.isLeaf(value)
                        || registers.type(value) != registers.type(result)
                        || !registers.constrainAndReplaceUses(result, value))) {
            builder.copy(result, value);
        }
        return finish();
    }

    /** Whether a register is defined by the given operation, and that can become part of the root. */
    public final boolean absorbs(int register, Operation operation) {
        Instruction definition = registers.definition(register);
        return definition.operation() == operation && canAbsorb(definition) && canLookInto(definition);
    }

    /**
     * Ends a rule whose result is the low bits of a register of the same class. Its users, which are selected and read
     * only what they need, take that register. A phi gets a copy, since its inputs must have its type.
     */
    protected final int reinterpreted(int source) {
        Instruction root = root();
        int result = root.result();
        for (int use = registers.useCount(result) - 1; use >= 0; use--) {
            Instruction user = registers.user(result, use);
            RegisterClass wanted = registers.registerClass(result);
            boolean plain = user.operation() == Operation.TARGET
                    && registers.useOperandIndex(result, use)
                            < user.opcode().operands().size();
            if (plain && !registers.isLeaf(source) && (wanted == null || registers.constrain(source, wanted))) {
                user.setRegister(registers.useOperandIndex(result, use), source);
            }
        }
        if (registers.useCount(result) > 0) {
            builder.copy(result, source);
        }
        return result;
    }

    /** Makes an instruction from its own operands followed by the root's from {@code firstKept} on, as a call needs. */
    public final void replaceRoot(Opcode opcode, int firstKept, long... own) {
        Instruction root = root();
        long[] operands = Arrays.copyOf(own, own.length + root.operandCount() - firstKept);
        for (int index = firstKept; index < root.operandCount(); index++) {
            operands[own.length + index - firstKept] = root.operand(index);
        }
        Instruction selected = targetEffect(opcode, operands);
        selected.setFlags(root.flags());
        selected.setAttachment(root.attachment());
    }
}
