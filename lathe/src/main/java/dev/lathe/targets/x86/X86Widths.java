package dev.lathe.targets.x86;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;

/** The forms of one instruction for each width of a general-purpose register. */
record X86Widths(Opcode of8, Opcode of16, Opcode of32, Opcode of64) {
    Opcode of(MachineType type) {
        return switch (type.bits()) {
            case 8 -> of8;
            case 16 -> of16;
            case 32 -> of32;
            default -> of64;
        };
    }
}
