package dev.lathe.mir;

import dev.lathe.support.FixedList;
import java.util.List;

/** Describes a kind of instruction, generic or of a target. There is one instance of each, so {@code ==} compares. */
public final class Opcode {
    private final Operation operation;
    private final int id;
    private final String name;
    private final int properties;
    private final FixedList<OperandDescriptor> operands;
    private final int latency;

    Opcode(Operation operation, String name, int properties) {
        this(operation, -1, name, properties, List.of(), 1);
    }

    /** An opcode of a target, where {@code id} is its row in the target's tables. */
    public Opcode(int id, String name, int properties, List<OperandDescriptor> operands, int latency) {
        this(Operation.TARGET, id, name, properties, operands, latency);
    }

    private Opcode(
            Operation operation, int id, String name, int properties, List<OperandDescriptor> operands, int latency) {
        this.operation = operation;
        this.id = id;
        this.name = name;
        this.properties = properties;
        this.operands = FixedList.copyOf(operands);
        this.latency = latency;
    }

    public Operation operation() {
        return operation;
    }

    /** The row in the target's tables; -1 for a generic opcode. */
    public int id() {
        return id;
    }

    public String name() {
        return name;
    }

    /** Whether it has any of the given {@link Property} bits. */
    public boolean has(int property) {
        return (properties & property) != 0;
    }

    /**
     * The operands that every instruction of a target's opcode starts with, definitions first, and one for each part
     * of a compound operand. More may follow, such as the arguments of a call.
     */
    public FixedList<OperandDescriptor> operands() {
        return operands;
    }

    public int latency() {
        return latency;
    }

    @Override
    public String toString() {
        return name;
    }
}
