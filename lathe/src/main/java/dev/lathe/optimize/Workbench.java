package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.BitAnalysis;
import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import dev.lathe.support.Bits;
import dev.lathe.target.Legality;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of the {@link Combiner} work with. Changes go through it, so that what they affect is visited again.
 */
final class Workbench {
    private static final byte VISITED = 1;
    private static final byte QUEUED = 2;

    final MachineFunction function;
    final RegisterTable registers;
    final Builder builder;
    final Legality legality;
    final BitAnalysis bits;

    private final List<Instruction> queue = new ArrayList<>();
    private byte[] states;
    private final BlockOrder order;
    private final boolean early;
    private @Nullable AliasAnalysis aliases;

    Workbench(PassContext context) {
        function = context.function();
        builder = context.newBuilder().observedBy(this::enqueue);
        legality = context.target().legality();
        states = new byte[function.instructionIdLimit() + 16];
        registers = function.registers();
        bits = new BitAnalysis(function);
        order = BlockOrder.of(function);
        early = function.stage() == Stage.GENERIC;
    }

    /** As it was when the pass began. */
    BlockOrder order() {
        return order;
    }

    /** Only for the ranges of accesses, which stay true whatever is rewritten. */
    AliasAnalysis aliases() {
        if (aliases == null) {
            aliases = new AliasAnalysis(function);
        }
        return aliases;
    }

    /** Whether the legalizer is still to come, so that anything may be made. */
    boolean isEarly() {
        return early;
    }

    boolean canMake(Operation operation, MachineType type, MachineType operandType) {
        return early
                || switch (operation) {
                    case COMPARE -> legality.isLegal(operation, operandType) && type == legality.booleanType();
                    case FLOAT_COMPARE -> false;
                    case SELECT -> legality.isLegal(operation, type);
                    default ->
                        legality.isLegal(operation, type, operandType)
                                || (type == operandType && isResizing(operation));
                };
    }

    private static boolean isResizing(Operation operation) {
        return operation == Operation.TRUNCATE || operation == Operation.BITCAST || isExtension(operation);
    }

    static boolean isExtension(Operation operation) {
        return operation == Operation.ZERO_EXTEND
                || operation == Operation.SIGN_EXTEND
                || operation == Operation.ANY_EXTEND;
    }

    /** Whether a value is a boolean of the given type, as {@link Operation} defines them. */
    boolean isBoolean(int value, MachineType type) {
        return registers.type(value) == type && (early || bits.areZero(value, Bits.mask(type.scalarBits()) & ~1L));
    }

    /** Whether the definition of a boolean negates another one. */
    boolean isNegation(Instruction definition) {
        return definition.operation() == Operation.XOR && registers.isConstant(definition.register(2), early ? -1 : 1);
    }

    boolean hasWork() {
        return !queue.isEmpty();
    }

    Instruction nextWork() {
        return queue.removeLast();
    }

    void markVisited(Instruction instruction) {
        states[instruction.id()] = VISITED;
    }

    /** Gives the users of an instruction's first result another value, and erases it. */
    void replace(Instruction instruction, int value) {
        replaceUses(instruction.result(), value);
        erase(instruction);
    }

    void replaceUses(int old, int value) {
        for (int use = registers.useCount(old) - 1; use >= 0; use--) {
            revisit(registers.user(old, use));
        }
        registers.replaceUses(old, value);
    }

    void erase(Instruction instruction) {
        instruction.erase();
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtualUse(instruction.operand(index))) {
                noteLostUse(instruction.register(index));
            }
        }
    }

    void setOperand(Instruction instruction, int index, int value) {
        int old = instruction.register(index);
        instruction.setRegister(index, value);
        noteLostUse(old);
        revisit(instruction);
    }

    private void noteLostUse(int register) {
        if (registers.useCount(register) > 1 || !registers.isDefined(register) || registers.isLeaf(register)) {
            return;
        }
        revisit(registers.useCount(register) == 0 ? registers.definition(register) : registers.user(register, 0));
    }

    /** An instruction that has not been visited yet will be anyway. */
    void revisit(Instruction instruction) {
        if (instruction.id() < states.length && states[instruction.id()] == VISITED) {
            enqueue(instruction);
        }
    }

    private void enqueue(Instruction instruction) {
        if (instruction.id() >= states.length) {
            states = Arrays.copyOf(states, instruction.id() * 2);
        }
        states[instruction.id()] = QUEUED;
        queue.add(instruction);
    }
}
