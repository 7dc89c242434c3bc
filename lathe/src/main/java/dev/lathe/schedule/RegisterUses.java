package dev.lathe.schedule;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;

/** Tells whether an instruction names a register, which may be virtual or physical. */
final class RegisterUses {
    private RegisterUses() {}

    static boolean reads(Instruction instruction, long register) {
        return names(instruction, register, false);
    }

    static boolean writes(Instruction instruction, long register) {
        return names(instruction, register, true);
    }

    private static boolean names(Instruction instruction, long register, boolean asDefinition) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isDefinition(operand) == asDefinition && overlap(instruction.function(), operand, register)) {
                return true;
            }
        }
        return false;
    }

    private static boolean overlap(MachineFunction function, long first, long second) {
        if (Operand.isPhysical(first) && Operand.isPhysical(second)) {
            return function.registers().file().overlap(Operand.register(first), Operand.register(second));
        }
        return Operand.isVirtual(first)
                && Operand.isVirtual(second)
                && Operand.register(first) == Operand.register(second);
    }
}
