package dev.lathe.legalize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;

/**
 * Puts legal registers in the place of an instruction's illegal operands, where the instruction itself stays: the
 * booleans of a comparison or a branch, the scalar of a lane access, the operands of an intrinsic.
 */
final class Carriers {
    private Carriers() {}

    static void substitute(LegalBuilder code, Instruction instruction) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (isIllegal(code, instruction, index)) {
                substituteOperand(code, instruction, index);
            }
        }
    }

    /** Leaves the operands of the type that a custom lowering was listed at, which may be illegal. */
    static void substituteUnlisted(LegalBuilder code, Instruction instruction) {
        MachineType listed = Rules.workingType(instruction);
        boolean isLaneAccess = listed.isVector() && code.isLegal(listed) && hasScalarOperand(instruction);
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (isIllegal(code, instruction, index)) {
                MachineType type = instruction.type(index);
                boolean isBoolean = type.scalarBits() == 1;
                if (isBoolean || (isLaneAccess && code.kind(type) == Layout.Kind.WIDENED)) {
                    substituteOperand(code, instruction, index);
                }
            }
        }
    }

    private static boolean hasScalarOperand(Instruction instruction) {
        return switch (instruction.operation()) {
            case BUILD_VECTOR, SPLAT, EXTRACT_LANE, INSERT_LANE, REDUCE -> true;
            default -> false;
        };
    }

    private static boolean isIllegal(LegalBuilder code, Instruction instruction, int index) {
        return Operand.isVirtual(instruction.operand(index)) && !code.isLegal(instruction.type(index));
    }

    private static void substituteOperand(LegalBuilder code, Instruction instruction, int index) {
        int old = instruction.register(index);
        MachineType type = instruction.type(index);
        boolean isGeneric = instruction.operation() != Operation.INTRINSIC
                && instruction.operation() != Operation.CALL
                && !instruction.operation().outlivesSelection();
        MachineType carrier = isGeneric && type.isVector() && type.scalarBits() == 1
                ? Rules.workingType(instruction).asInteger()
                : onlyPart(code, instruction, type);
        RegisterTable registers = code.registers();
        RegisterClass registerClass = registers.registerClass(old);
        if (Operand.isDefinition(instruction.operand(index))) {
            int fill = isGeneric && type.scalarBits() == 1 ? Fill.ofBoolean(type) : Fill.ANY;
            int defined = registers.create(carrier, registerClass);
            instruction.setRegister(index, defined);
            code.values().define(old, fill, defined);
        } else {
            int used = type.scalarBits() == 1 && code.kind(type) == Layout.Kind.WIDENED
                    ? code.extend(Fill.ofBoolean(type), carrier, old)
                    : code.values().parts(old)[0];
            instruction.setRegister(index, registerClass == null ? used : code.copy(used, registerClass));
        }
        if (!code.isLegal(carrier)) {
            substituteOperand(code, instruction, index);
        }
    }

    private static MachineType onlyPart(LegalBuilder code, Instruction instruction, MachineType type) {
        Layout layout = code.layout(type);
        if (layout.count() > 1) {
            throw instruction.unsupported(
                    "an operand of type " + type + " does not fit one register, as " + instruction.opcode() + " needs");
        }
        return layout.part();
    }
}
