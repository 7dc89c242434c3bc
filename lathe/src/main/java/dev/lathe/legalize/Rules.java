package dev.lathe.legalize;

import dev.lathe.ir.Ordering;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.Legality;

/** Finds the entry of a {@link Legality} that applies to an instruction. */
public final class Rules {
    private static final Legality.Rule LEGAL = new Legality.Rule(Legality.Action.LEGAL, null);
    private static final Legality.Rule DERIVE = new Legality.Rule(Legality.Action.DERIVE, null);

    private Rules() {}

    /** Instructions that no table lists, such as calls and branches, are legal once their operands' types are. */
    public static Legality.Rule of(Instruction instruction, Legality legality) {
        Operation operation = instruction.operation();
        if (operation.outlivesSelection()) {
            return LEGAL;
        }
        return switch (operation) {
            case BRANCH,
                    CALL,
                    TAIL_CALL,
                    RETURN,
                    JUMP_TABLE,
                    INDIRECT_JUMP,
                    INTRINSIC,
                    FENCE,
                    PREFETCH,
                    TRAP,
                    DEBUG_TRAP,
                    THREAD_LOCAL_ADDRESS,
                    STACK_ALLOCATE,
                    STACK_SAVE,
                    STACK_RESTORE -> LEGAL;
            case MEMORY_COPY, MEMORY_MOVE, MEMORY_SET ->
                legality.rule(operation, legality.addressType(), legality.addressType());
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE, ATOMIC_UPDATE, COMPARE_EXCHANGE ->
                ofAccess(instruction, legality);
            case TRUNCATE,
                    ZERO_EXTEND,
                    SIGN_EXTEND,
                    ANY_EXTEND,
                    FLOAT_TRUNCATE,
                    FLOAT_EXTEND,
                    FLOAT_TO_SIGNED,
                    FLOAT_TO_UNSIGNED,
                    FLOAT_TO_SIGNED_SATURATING,
                    FLOAT_TO_UNSIGNED_SATURATING,
                    SIGNED_TO_FLOAT,
                    UNSIGNED_TO_FLOAT,
                    BITCAST,
                    PACK,
                    SIGN_BITS -> legality.rule(operation, instruction.type(0), instruction.type(1));
            case CONVERT_LOW -> legality.rule(embedded(instruction), instruction.type(0), instruction.type(1));
            case SHUFFLE ->
                instruction.type(0) == instruction.type(1) || Shuffles.slicesOrJoins(instruction)
                        ? legality.rule(operation, instruction.type(0), instruction.type(1))
                        : DERIVE;
            case EXTRACT_LANE, INSERT_LANE -> ofLaneAccess(instruction, legality);
            case SELECT -> {
                MachineType type = instruction.type(0);
                boolean choosesWhole = type.isVector() && !instruction.type(1).isVector();
                yield legality.rule(operation, type, choosesWhole ? legality.booleanType() : type);
            }
            default -> {
                MachineType type = workingType(instruction);
                yield legality.rule(operation, type, type);
            }
        };
    }

    /** The type of the values that an operation works on, which is not always that of its result. */
    static MachineType workingType(Instruction instruction) {
        return switch (instruction.operation()) {
            case COMPARE, FLOAT_COMPARE, IS_FLOAT_CLASS, EXTRACT_LANE, REDUCE -> instruction.type(1);
            case MATH -> instruction.type(2);
            default -> instruction.type(0);
        };
    }

    /** The operation that a {@code REDUCE} or a {@code CONVERT_LOW} applies. */
    static Operation embedded(Instruction instruction) {
        return Operation.ofOrdinal((int) instruction.immediate(2));
    }

    private static Legality.Rule ofAccess(Instruction instruction, Legality legality) {
        MemoryAccess access = instruction.access();
        MachineType type = instruction.type(0);
        MachineType stored = access.size() < type.bytes() ? MachineType.integer(access.size() * Byte.SIZE) : type;
        boolean possible = access.ordering() == Ordering.NOT_ATOMIC
                ? legality.allowsAccess(stored, access.alignment())
                : Atomics.isNative(access, legality) && !type.isVector() && !isFloatTransfer(instruction);
        return possible ? legality.rule(instruction.operation(), type, stored) : DERIVE;
    }

    /** Atomic loads and stores of floats are done as integers, so that no selector has to order them. */
    private static boolean isFloatTransfer(Instruction instruction) {
        return instruction.type(0).isFloat() && instruction.operation() != Operation.ATOMIC_UPDATE;
    }

    private static Legality.Rule ofLaneAccess(Instruction instruction, Legality legality) {
        RegisterTable registers = instruction.function().registers();
        MachineType type = workingType(instruction);
        int index = instruction.register(instruction.operandCount() - 1);
        boolean inRange =
                registers.isConstant(index) && Long.compareUnsigned(registers.constantValue(index), type.lanes()) < 0;
        return inRange ? legality.rule(instruction.operation(), type, type) : DERIVE;
    }
}
