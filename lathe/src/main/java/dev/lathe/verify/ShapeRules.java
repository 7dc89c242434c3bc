package dev.lathe.verify;

import static dev.lathe.verify.Violation.require;

import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.util.List;

/** An instruction has the operands and the attachment that its opcode calls for. */
final class ShapeRules {
    private ShapeRules() {}

    static void check(Instruction instruction) {
        if (instruction.operation() == Operation.TARGET) {
            checkTarget(instruction);
        } else {
            checkGeneric(instruction);
        }
        checkTies(instruction);
        if (instruction.attachment() instanceof MemoryAccess access) {
            require(
                    access.size() >= 0 && Bits.isPowerOfTwo(access.alignment()),
                    instruction,
                    "an access needs a size and an alignment");
        }
    }

    private static void checkGeneric(Instruction instruction) {
        String shape = instruction.operation().shape();
        boolean open = shape.endsWith("*");
        int fixedCount = shape.length() - (open ? 1 : 0);
        require(
                open ? instruction.operandCount() >= fixedCount : instruction.operandCount() == fixedCount,
                instruction,
                "wrong number of operands");
        for (int index = 0; index < fixedCount; index++) {
            if (!fits(instruction, shape.charAt(index), instruction.operand(index))) {
                throw new Violation(instruction, "operand " + index + " is of the wrong kind");
            }
        }
        char rest = switch (instruction.operation()) {
            case PHI, BUILD_VECTOR -> 'u';
            case SHUFFLE, WIDE_CONSTANT, VECTOR_CONSTANT -> 'i';
            case PARAMETERS -> 'd';
            default -> '*';
        };
        for (int index = fixedCount; index < instruction.operandCount(); index++) {
            require(
                    fits(instruction, rest, instruction.operand(index)),
                    instruction,
                    "an operand is of the wrong kind");
        }
        Class<?> wanted = switch (instruction.operation()) {
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE, ATOMIC_UPDATE, COMPARE_EXCHANGE ->
                MemoryAccess.class;
            case CALL, TAIL_CALL -> CallSite.class;
            default -> null;
        };
        if (wanted != null && !wanted.isInstance(instruction.attachment())) {
            throw new Violation(instruction, "the instruction needs a " + wanted.getSimpleName());
        }
    }

    private static boolean fits(Instruction instruction, char letter, long operand) {
        // The allocator puts stack slots in the place of registers.
        boolean isSlot =
                Operand.isFrame(operand) && !instruction.function().registers().isInSsa();
        return switch (letter) {
            case 'd' -> Operand.isDefinition(operand) || isSlot;
            case 'u' -> (Operand.isRegister(operand) && !Operand.isDefinition(operand)) || isSlot;
            case 'i' -> Operand.isImmediate(operand);
            case 's' -> Operand.isSymbol(operand);
            case 'f' -> Operand.isFrame(operand);
            default -> true;
        };
    }

    private static void checkTarget(Instruction instruction) {
        List<OperandDescriptor> descriptors = instruction.opcode().operands();
        require(instruction.operandCount() >= descriptors.size(), instruction, "too few operands");
        for (int index = 0; index < descriptors.size(); index++) {
            OperandDescriptor descriptor = descriptors.get(index);
            long operand = instruction.operand(index);
            if (!Operand.isRegister(operand)) {
                boolean mayBeSlot = Operand.isFrame(operand)
                        && !instruction.function().registers().isInSsa();
                require(!descriptor.isDefinition() || mayBeSlot, instruction, "a result must be a register");
            } else if (descriptor.registerClass() == null
                    || descriptor.isDefinition() != Operand.isDefinition(operand)) {
                throw new Violation(instruction, "operand '" + descriptor.name() + "' is of the wrong kind");
            } else if (Operand.isVirtual(operand) && !keepsRole(operand, descriptor.role())) {
                throw new Violation(instruction, "operand '" + descriptor.name() + "' has lost its constraint");
            }
        }
    }

    private static boolean keepsRole(long operand, long role) {
        return Operand.constraint(role) == Operand.Constraint.REGISTER
                || (Operand.constraint(operand) == Operand.constraint(role)
                        && Operand.fixedRegister(operand) == Operand.fixedRegister(role));
    }

    private static void checkTies(Instruction instruction) {
        int balance = 0;
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isRegister(operand) && Operand.constraint(operand) == Operand.Constraint.TIED) {
                balance += Operand.isDefinition(operand) ? 1 : -1;
            }
        }
        require(balance == 0, instruction, "tied definitions and tied uses must pair up");
    }
}
