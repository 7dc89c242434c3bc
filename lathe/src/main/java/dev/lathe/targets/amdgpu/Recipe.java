package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuFormats.*;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.TABLE;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;

/** Reads the recipe {@code op} of {@code machine.desc}: a row's family, its opcodes, and where its operands are. */
final class Recipe {
    /** The short forms lie at these opcodes among the long ones. */
    private static final int VOP2_START = 0x100;

    private static final int GFX9_VOP1_START = 0x140;
    private static final int GFX11_VOP1_START = 0x180;

    /** An opcode of this size or more, in the family {@code VOP2}, is one of the long form. */
    private static final int VOP2_LIMIT = 64;

    private Recipe() {}

    /** 0 for a pseudo-instruction and for a generic one. */
    static int family(Opcode opcode) {
        return opcode.id() < 0 ? 0 : Op.family(TABLE.encoding(opcode));
    }

    static boolean isVectorAlu(Opcode opcode) {
        return family(opcode) >= VOP1 && family(opcode) <= VOP3P;
    }

    static boolean isScalarAlu(Opcode opcode) {
        return family(opcode) >= SOP1 && family(opcode) <= SOPK;
    }

    /** Whether it goes through the vector caches. */
    static boolean isVectorMemory(Opcode opcode) {
        return family(opcode) >= FLAT && family(opcode) <= GLOBAL;
    }

    /** The index of the first, second or third source; -1 if there is none. */
    static int source(Opcode opcode, int position) {
        long recipe = TABLE.encoding(opcode);
        return position == 0 ? Op.a(recipe) : position == 1 ? Op.b(recipe) : Op.c(recipe);
    }

    static int codec(Opcode opcode, int index) {
        return TABLE.kind(opcode, index).codec();
    }

    /** Within its family, or {@code ABSENT}. */
    static int number(Opcode opcode, Chip chip) {
        long recipe = TABLE.encoding(opcode);
        return chip.isGfx11() ? Op.gfx11(recipe) : Op.gfx9(recipe);
    }

    /** The opcode of a vector instruction's long form. */
    static int longNumber(Opcode opcode, Chip chip) {
        int number = number(opcode, chip);
        return switch (family(opcode)) {
            case VOP1 -> number + (chip.isGfx11() ? GFX11_VOP1_START : GFX9_VOP1_START);
            case VOP2 -> number < VOP2_LIMIT ? number + VOP2_START : number;
            default -> number;
        };
    }

    static boolean hasShortForm(Opcode opcode, Chip chip) {
        int family = family(opcode);
        return family == VOP1 || family == VOPC || (family == VOP2 && number(opcode, chip) < VOP2_LIMIT);
    }

    /** Whether an allocated vector instruction takes 32 bits: no modifiers, masks in VCC, and a vector as second source. */
    static boolean isShort(Instruction instruction, Chip chip) {
        Opcode opcode = instruction.opcode();
        if (!hasShortForm(opcode, chip) || !SourceModifiers.of(instruction).isEmpty()) {
            return false;
        }
        for (int index = 0; index < opcode.operands().size(); index++) {
            boolean isMask = codec(opcode, index) == MASK;
            if ((isMask && instruction.register(index) != chip.vcc())
                    || (index == source(opcode, 1) && !Banks.namesVector(instruction.operand(index)))) {
                return false;
            }
        }
        return !(chip.isGfx11() && namesHighHalfRegister(instruction));
    }

    /** In gfx11's short forms for 16 bits, the top bit of a register's number selects the upper half instead. */
    private static boolean namesHighHalfRegister(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        boolean hasHalves = opcode == AmdgpuOpcodes.V_CVT_F16_F32
                || opcode.operands().get(source(opcode, 0)).bits() == Short.SIZE;
        for (int index = 0; hasHalves && index < opcode.operands().size(); index++) {
            if (Banks.namesVector(instruction.operand(index))
                    && Banks.numberOf(instruction.register(index)) > Byte.MAX_VALUE) {
                return true;
            }
        }
        return false;
    }
}
