package dev.lathe.optimize;

import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.SymbolModifier;

/** What the passes that move or merge instructions must know about them, in any stage. */
final class Motion {
    private static final int BOUND = Property.WRITES_MEMORY | Property.CALLS | Property.READS_FLAGS;

    private Motion() {}

    /**
     * Whether the instruction does nothing but compute registers from its operands, and perhaps from memory. It may
     * still trap.
     */
    static boolean onlyComputes(Instruction instruction) {
        if (instruction.has(BOUND)
                || instruction.hasSideEffects()
                || instruction.isPhi()
                || instruction.operation() == Operation.INLINE_ASSEMBLY
                || instruction.operandCount() == 0
                || !Operand.isVirtualDefinition(instruction.operand(0))) {
            return false;
        }
        for (int index = 1; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            // A reserved register may change, unless it is one by which constants are found.
            if (Operand.isPhysical(operand) && (Operand.isDefinition(operand) || !isConstant(instruction))) {
                return false;
            }
        }
        return !ConditionFlags.areProducedBy(instruction);
    }

    /** Of the two generic kinds that move one whole value. */
    static boolean isLoadOrStore(Instruction instruction) {
        return instruction.operation() == Operation.LOAD || instruction.operation() == Operation.STORE;
    }

    /** Whether it reads memory that something may write. */
    static boolean readsMutableMemory(Instruction instruction) {
        return instruction.has(Property.READS_MEMORY) && !readsInvariantMemory(instruction);
    }

    private static boolean readsInvariantMemory(Instruction instruction) {
        return instruction.attachment() instanceof MemoryAccess access && access.invariant();
    }

    /** Whether it makes a constant or a fixed address, which the allocator can make again instead of keeping it. */
    static boolean isConstant(Instruction instruction) {
        if (!instruction.has(Property.REMATERIALIZABLE) && !readsInvariantMemory(instruction)) {
            return false;
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtualUse(instruction.operand(index))) {
                return false;
            }
        }
        return true;
    }

    /** A weak symbol may be missing, and code that never runs may read past an object's end. */
    private static boolean readsWhatExists(Instruction load) {
        for (int index = 1; index < load.operandCount(); index++) {
            long operand = load.operand(index);
            if (Operand.isSymbol(operand)) {
                return Operand.offset(operand) == 0
                        && (Operand.modifier(operand) != SymbolModifier.NONE
                                || !load.symbol(index).mayBeNull());
            }
        }
        return false;
    }

    /** Whether every user takes the result in a register of its own choice, so that a shared one would need a copy. */
    static boolean isOnlyCopied(Instruction instruction) {
        RegisterTable registers = instruction.function().registers();
        if (registers.useCount(instruction.result()) != 1) {
            return false;
        }
        Instruction user = registers.user(instruction.result(), 0);
        Operand.Constraint constraint =
                Operand.constraint(user.operand(registers.useOperandIndex(instruction.result(), 0)));
        boolean isOverwritten = constraint == Operand.Constraint.TIED && !user.has(Property.COMMUTES);
        return user.isPhi() || constraint == Operand.Constraint.FIXED || isOverwritten;
    }

    /** Whether an instruction that {@link #onlyComputes} may also run where it would not have. */
    static boolean cannotTrap(Instruction instruction) {
        if (!instruction.has(Property.MAY_TRAP | Property.READS_MEMORY)) {
            return true;
        }
        return switch (instruction.operation()) {
            case SIGNED_DIVIDE, UNSIGNED_DIVIDE, SIGNED_REMAINDER, UNSIGNED_REMAINDER -> {
                RegisterTable registers = instruction.function().registers();
                int divisor = instruction.register(2);
                yield registers.isConstant(divisor) && registers.constantValue(divisor) > 0;
            }
            default -> isConstant(instruction) && readsWhatExists(instruction);
        };
    }
}
