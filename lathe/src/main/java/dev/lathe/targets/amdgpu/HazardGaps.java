package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.support.IntList;
import dev.lathe.target.PassContext;

/**
 * Keeps instructions apart that the hardware does not check against each other. It needs the final order of
 * instructions, waits included. {@link Gfx9Hazards} and {@link Gfx11Hazards} list the cases.
 *
 * <pre>
 * vcc = v_cmp ...                      vcc = v_cmp ...
 * v0 = v_cndmask v1, v2, vcc     =>    s_nop 1; v0 = v_cndmask v1, v2, vcc
 * </pre>
 */
final class HazardGaps {
    private HazardGaps() {}

    static void run(PassContext context) {
        Chip chip = AmdgpuTarget.chipOf(context);
        InFlight<?> hazards = chip.isGfx11() ? new Gfx11Hazards(chip) : new Gfx9Hazards(chip);
        hazards.run(context.function());
    }

    /** The physical registers that an instruction defines, or else those that it uses. */
    static int[] registersOf(Instruction instruction, boolean definitions) {
        IntList registers = new IntList();
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isPhysical(operand) && Operand.isDefinition(operand) == definitions) {
                registers.add(Operand.register(operand));
            }
        }
        return registers.toArray();
    }

    /** Whether what follows it is in another function, which knows nothing of what is under way here. */
    static boolean leavesFunction(Instruction instruction) {
        return instruction.has(Property.CALLS) || instruction.opcode() == AmdgpuOpcodes.S_SETPC_B64;
    }
}
