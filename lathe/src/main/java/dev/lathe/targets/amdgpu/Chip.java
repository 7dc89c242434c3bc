package dev.lathe.targets.amdgpu;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.RegisterClass;
import dev.lathe.target.MachineChoice;

/**
 * One processor, with the choices that hold for a whole code object.
 *
 * @param xnack whether faulting accesses are repeated
 * @param sramEcc whether the registers and caches correct errors
 */
record Chip(String name, int waveSize, Setting xnack, Setting sramEcc) {
    static final String GFX942 = "gfx942";
    static final String GFX1100 = "gfx1100";

    /** Whether code is for processors with a feature on, off or either way. The ordinals are those of ELF's flags. */
    enum Setting {
        UNSUPPORTED,
        ANY,
        OFF,
        ON
    }

    static Chip of(String name, String features) {
        if (!name.equals(GFX942) && !name.equals(GFX1100)) {
            String problem = name.isEmpty() ? "AMDGPU needs -mcpu" : "the processor '" + name + "' is not supported";
            throw new UnsupportedInputException(null, problem + "; Lathe has " + GFX942 + " and " + GFX1100);
        }
        if (name.equals(GFX1100)) {
            int waveSize = settingOf("wavefrontsize64", features) == Setting.ON ? 64 : 32;
            return new Chip(name, waveSize, Setting.UNSUPPORTED, Setting.UNSUPPORTED);
        }
        if (settingOf("wavefrontsize32", features) == Setting.ON) {
            throw new UnsupportedInputException(null, GFX942 + " has only waves of 64 lanes");
        }
        return new Chip(name, 64, settingOf("xnack", features), settingOf("sramecc", features));
    }

    private static Setting settingOf(String feature, String features) {
        Setting setting = Setting.ANY;
        for (MachineChoice.Feature entry : MachineChoice.entries(features)) {
            if (entry.name().equals(feature)) {
                setting = entry.isOn() ? Setting.ON : Setting.OFF;
            }
        }
        return setting;
    }

    boolean isGfx11() {
        return name.equals(GFX1100);
    }

    boolean isWave32() {
        return waveSize == 32;
    }

    /** How many scalar registers and literals one vector instruction may read. */
    int constantBusWidth() {
        return isGfx11() ? 2 : 1;
    }

    int exec() {
        return isWave32() ? AmdgpuRegisters.EXEC_LO : AmdgpuRegisters.EXEC;
    }

    int vcc() {
        return isWave32() ? AmdgpuRegisters.VCC_LO : AmdgpuRegisters.VCC;
    }

    RegisterClass maskClass() {
        return Banks.scalarClass(waveSize);
    }

    /** The form of a 64-bit scalar instruction that works on a mask. */
    Opcode forMasks(Opcode opcode) {
        Opcode narrow = isWave32() ? AmdgpuOpcodes.TABLE.twin(opcode, AmdgpuOpcodes.WAVE32) : null;
        return narrow == null ? opcode : narrow;
    }

    /** How assemblers and the runtime name it. */
    String targetId() {
        return "amdgcn-amd-amdhsa--" + name + suffix("sramecc", sramEcc) + suffix("xnack", xnack);
    }

    private static String suffix(String feature, Setting setting) {
        return switch (setting) {
            case ON -> ":" + feature + "+";
            case OFF -> ":" + feature + "-";
            case UNSUPPORTED, ANY -> "";
        };
    }

    int elfFlags() {
        return (isGfx11() ? 0x41 : 0x4c) | xnack.ordinal() << 8 | sramEcc.ordinal() << 10;
    }
}
